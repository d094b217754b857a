import type { Output } from './command.ts'

export function exportSkills(): Output {
  throw new Error('Not built yet.')
}
