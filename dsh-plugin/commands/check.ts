import type { Output } from './command.ts'

export function check(): Output {
  throw new Error('Not built yet.')
}
