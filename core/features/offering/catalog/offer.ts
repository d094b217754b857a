import type { Options } from '../../../library/options/options.ts'
import type { Indexable } from '../../../library/search/library-index.ts'
import { rootsInDirs } from '../../../library/search/searched-roots.ts'
import { withoutHidden } from '../../../library/skills/namesakes.ts'
import { listRoots, type Root, sessionRoot } from '../../../library/skills/roots.ts'
import { loadedSkills, scanLibrary } from '../../../library/skills/scan.ts'
import type { Skill } from '../../../library/skills/skill.ts'
import type { Desk } from '../../../store/desk.ts'

export interface OfferedSkill extends Indexable {
  /** Where the skill comes from: a session's shelf, DSH's registry, or the `dirs` option. */
  origin: 'session' | 'registry' | 'dirs'
  modelInvocable: boolean
}

/** What one agent may search and load. */
export interface Offer {
  /** In name order. */
  skills: OfferedSkill[]
  /** The names that only a person may invoke. */
  userOnly: Set<string>
}

/** The skills on disk, by origin. `registry` holds what DSH finds in its usual roots. */
export type SkillsByOrigin = Record<OfferedSkill['origin'], OfferedSkill[]>

export interface OfferScope {
  cwd?: string | undefined
  /** Sessions whose shelves count, nearest first. */
  sessionIds?: string[] | undefined
}

export function offered(origin: OfferedSkill['origin'], { name, description, path, stamp, fields }: Skill): OfferedSkill {
  return { origin, name, description, path, stamp, modelInvocable: fields?.modelInvocable === true }
}

export async function scanOrigins(desk: Desk, options: Options, { cwd, sessionIds = [] }: OfferScope): Promise<SkillsByOrigin> {
  const scans = new Map<string, Skill[]>()
  const scan = async (origin: OfferedSkill['origin'], roots: Root[]): Promise<OfferedSkill[]> => {
    for (const root of roots) if (!scans.has(root.path)) scans.set(root.path, loadedSkills(await scanLibrary([root])))
    return roots.flatMap((root) => scans.get(root.path)!.map((skill) => offered(origin, skill)))
  }
  return {
    session: await scan(
      'session',
      sessionIds.map((id) => sessionRoot(desk, id)),
    ),
    registry: await scan('registry', options.catalogSource === 'filesystem' ? [] : listRoots(desk, { cwds: cwd ? [cwd] : [] })),
    dirs: await scan('dirs', rootsInDirs(desk, options)),
  }
}

/** For each name, the session shelf wins, then DSH's registry, then `dirs`. A user-only winner hides the name from the model. */
export function makeOffer({ session, registry, dirs }: SkillsByOrigin, { includeUserOnly }: Options): Offer {
  const offer: Offer = { skills: [], userOnly: new Set() }
  for (const skill of withoutHidden([...session, ...registry, ...dirs])) {
    if (mayLoad(skill, includeUserOnly)) offer.skills.push(skill)
    else offer.userOnly.add(skill.name)
  }
  offer.skills.sort((a, b) => (a.name < b.name ? -1 : 1))
  return offer
}

export function mayLoad(
  { origin, modelInvocable }: Pick<OfferedSkill, 'origin' | 'modelInvocable'>,
  includeUserOnly: boolean,
): boolean {
  return modelInvocable || (includeUserOnly && origin === 'dirs')
}
