import type { Output } from './command.ts'

export function disconnect(): Output {
  throw new Error('Not built yet.')
}
