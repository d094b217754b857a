import type { Risk } from '../../core/review/risks.ts'

export function riskLine({ message, line }: Risk): string {
  return `Risk: ${message}${line === undefined ? '' : ` (line ${line + 1})`}`
}
