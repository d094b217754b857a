import type { Risk } from '../../core/features/review/index.ts'

export function riskLine({ message, line }: Risk): string {
  return `Risk: ${message}${line === undefined ? '' : ` (line ${line + 1})`}`
}

export function leftBehindLine(path: string): string {
  return `Left out ${path}: it is a local file, which stays where it is.`
}
