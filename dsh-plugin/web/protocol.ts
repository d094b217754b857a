import type { ComposerLine, LineFacts } from '../../core/features/offering/index.ts'

/** A read-only route. It returns a `ServedLine`, or a stream of them if the client accepts server-sent events. */
export const LINE_ROUTE = '/skill-desk/line'

/** The line in English, plus the facts that the page needs to build the line in its own language. */
export interface ServedLine extends ComposerLine {
  facts: LineFacts
}
