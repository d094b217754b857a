import { dirname, join } from 'node:path'
import type { SkillSummary, SkillViewOptions } from '@deepseek-ai/dsh-skill'
import * as z from 'zod/mini'
import { offered, type OfferedSkill } from '../../core/features/offering/index.ts'
import { skillFileIn } from '../../core/library/skills/locate.ts'
import { customRoot } from '../../core/library/skills/roots.ts'
import { skillAt } from '../../core/library/skills/skill.ts'
import type { Desk } from '../../core/store/desk.ts'
import { isSkillName } from '../../core/text/front-matter/skill-name.ts'
import type { Context } from '../dsh-versions/dsh-types.ts'
import { type ProvidedSkill, skillsOfOtherProviders } from '../dsh-versions/index.ts'
import { SHELF_PROVIDER } from '../session-shelf/shelf.ts'

/** A provider may be remote. After this wait, its skill is indexed by name and description only. */
const BODY_WAIT_MS = 1000

const PlainSummary = z.object({
  name: z.string().check(z.refine(isSkillName)),
  description: z.string().check(z.minLength(1)),
  invocation: z.object({ modelInvocable: z.boolean() }),
})

export interface Listing {
  skills: OfferedSkill[]
  /** The skills that a scan of the usual roots does not find. */
  elsewhere: OfferedSkill[]
  /** Whether DSH reads, and so watches, its user root for this agent. */
  hasUserRoot: boolean
  complete: boolean
}

/** Finds a summary's file. Summaries have no path, and a path lets the skill's analysis be cached across processes. */
function fileBeside(directory: string, name: string): OfferedSkill | undefined {
  const skill = [skillFileIn(directory), join(directory, `${name}.md`)]
    .map((path) => skillAt(path, customRoot(directory)))
    .find((found) => found?.fields?.name === name)
  return skill && offered('registry', skill)
}

/** Lists what DSH's registry offers one agent. `scanned` holds the skills in the usual roots, whose files are already known. */
export async function listRegistry(ctx: Context, lookup: SkillViewOptions, scanned: readonly OfferedSkill[]): Promise<Listing> {
  const { skills: summaries, complete } = await ctx.skills.snapshot(lookup)
  const hasUserRoot = summaries.some(({ source }) => source === 'user-dsh')
  return { ...(await offerSummaries(ctx, lookup, summaries, scanned)), hasUserRoot, complete }
}

/** What the registry would list beyond the usual roots, without its reading them. `undefined` if only the registry can tell. */
export async function listElsewhere(
  ctx: Context,
  desk: Desk,
  lookup: SkillViewOptions,
  scanned: readonly OfferedSkill[],
): Promise<OfferedSkill[] | undefined> {
  // The session's shelf is a provider too, and is among the scanned skills.
  const summaries = (await skillsOfOtherProviders(ctx, desk, lookup))?.filter(({ provider }) => provider !== SHELF_PROVIDER)
  const names = new Set(scanned.map(({ name }) => name))
  // Which of two skills wins a name, and what becomes of an invalid one, is for DSH to say.
  const isPlain = summaries?.every(
    (summary) => PlainSummary.safeParse(summary).success && !names.has(summary.name) && names.add(summary.name),
  )
  return summaries && isPlain ? (await offerSummaries(ctx, lookup, summaries, scanned)).elsewhere : undefined
}

async function offerSummaries(
  ctx: Context,
  lookup: SkillViewOptions,
  summaries: readonly (SkillSummary | ProvidedSkill)[],
  scanned: readonly OfferedSkill[],
): Promise<Pick<Listing, 'skills' | 'elsewhere'>> {
  const known = new Map(scanned.map((skill) => [`${skill.name}\0${dirname(skill.path!)}`, skill]))
  const elsewhere: OfferedSkill[] = []

  async function locate(summary: SkillSummary | ProvidedSkill): Promise<Partial<OfferedSkill>> {
    const { name, resourceBase } = summary
    const file = resourceBase?.kind === 'directory' ? fileBeside(resourceBase.path, name) : undefined
    if (file) return file
    const signal = AbortSignal.any([AbortSignal.timeout(BODY_WAIT_MS), ...(lookup.signal ? [lookup.signal] : [])])
    return {
      body: await ('readBody' in summary
        ? summary.readBody(signal)
        : ctx.skills.get(name, { ...lookup, signal }).then((skill) => skill?.content)),
    }
  }

  const skills = await Promise.all(
    summaries.map(async (summary) => {
      const { name, description, whenToUse, invocation, resourceBase } = summary
      const { modelInvocable } = invocation
      const inRoot = resourceBase?.kind === 'directory' ? known.get(`${name}\0${resourceBase.path}`) : undefined
      const place = inRoot ?? (await locate(summary).catch(() => ({})))
      const skill: OfferedSkill = { ...place, origin: 'registry', name, description, whenToUse, modelInvocable }
      if (!inRoot) elsewhere.push(skill)
      return skill
    }),
  )
  return { skills, elsewhere }
}
