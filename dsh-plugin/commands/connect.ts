import type { Output } from './command.ts'

export function connect(): Output {
  throw new Error('Not built yet.')
}
