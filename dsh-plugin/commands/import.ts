import type { Output } from './command.ts'

export function importSkills(): Output {
  throw new Error('Not built yet.')
}
