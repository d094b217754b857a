import type { Output } from './command.ts'

export function doctor(): Output {
  throw new Error('Not built yet.')
}
