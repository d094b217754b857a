import type { Output } from './command.ts'

export function search(): Output {
  throw new Error('Not built yet.')
}
