import type { Output } from './command.ts'

export function draft(): Output {
  throw new Error('Not built yet.')
}

export function revise(): Output {
  throw new Error('Not built yet.')
}
