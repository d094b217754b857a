/** Read-only. It answers with a `ComposerLine`, or with a stream of them where the client accepts events. */
export const LINE_ROUTE = '/skill-desk/line'

export interface ComposerLine {
  parts: string[]
  needsAttention: boolean
  /** Plain text, a skill to a line. */
  details: string
}
