import { writeSkill } from './home.ts'

/** A few skills on different subjects, in English. */
export const EVERYDAY_SKILLS = [
  { name: 'rotate-logs', description: 'Compress old log files and delete the oldest.' },
  { name: 'release-notes', description: 'Write the release notes from merged changes.' },
  { name: 'deploy-service', description: 'Roll out a service to Kubernetes, with a canary.' },
  { name: 'invoice-totals', description: 'Add up the invoices in a spreadsheet.' },
  { name: 'plan-trip', description: 'Plan a trip: flights, hotels and a route for each day.' },
  { name: 'water-garden', description: 'Decide when the plants of a garden need watering and fertilizer.' },
  { name: 'hello-world', description: 'Start a new program that prints a greeting. Continue with its first test, 2 or 3 lines.' },
]

/** Skills that match no prompt, to make a library large. */
export function fillerSkills(count: number): { name: string; description: string }[] {
  return Array.from({ length: count }, (_, n) => ({ name: `chore-${n}`, description: `Carry out the household chore known as marker${n}x, step by step.` }))
}

export function writeEverydayLibrary(root: string, size: number): void {
  for (const { name, description } of [...EVERYDAY_SKILLS, ...fillerSkills(size - EVERYDAY_SKILLS.length)]) writeSkill(root, name, { description })
}
