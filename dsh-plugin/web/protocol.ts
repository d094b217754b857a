import type { ComposerLine, LineFacts } from '../../core/features/offering/index.ts'

/** Read-only. It answers with a `ServedLine`, or with a stream of them where the client accepts events. */
export const LINE_ROUTE = '/skill-desk/line'

/** The line in English, and the facts from which a page words it in its own language. */
export interface ServedLine extends ComposerLine {
  facts: LineFacts
}
