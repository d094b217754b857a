import * as z from 'zod/mini'
import { INJECTION_MODES } from '../../../library/selection/selection.ts'
import type { Desk } from '../../../store/desk.ts'
import { publishStatus, readStatuses } from '../../../store/running.ts'
import { maskSecrets } from '../../../text/secrets/mask.ts'
import { type Injection, type Lookup, LookupCause } from './resolved.ts'

/** The selection as a running plugin last resolved it. Only the plugin can look up a skill that is in no root. */
const Published = z.strictObject({ mode: z.enum(INJECTION_MODES), skills: z.array(z.extend(LookupCause, { name: z.string() })) })
export type Published = z.infer<typeof Published>

export function toPublished({ mode, skills }: Injection): Published {
  return {
    mode,
    skills: skills.filter(({ project }) => project === undefined).map(({ name, cause, detail }) => ({ name, cause, detail })),
  }
}

export function publishInjection(desk: Desk, { mode, skills }: Published): void {
  publishStatus(desk, 'injection', {
    mode,
    skills: skills.map((skill) => ({ ...skill, detail: skill.detail && maskSecrets(skill.detail) })),
  })
}

export function readPublished(desk: Desk): Published[] {
  return readStatuses(desk, 'injection', Published)
}

export function readPublishedLookup(desk: Desk, name: string): Lookup {
  const answers = readPublished(desk)
    .flatMap(({ skills }) => skills)
    .filter((skill) => skill.name === name && skill.cause !== 'no-session')
  const { cause = 'no-session', detail } = answers.find((answer) => answer.cause === 'current') ?? answers[0] ?? {}
  return { cause, detail }
}
