import { dirname } from 'node:path'
import type { SkillCandidate, SkillDefinition, SkillProviderControl, SkillSummary } from '@deepseek-ai/dsh-skill'
import { type Root, sessionRoot } from '../../core/library/skills/roots.ts'
import { loadedSkills, scanLibrarySync } from '../../core/library/skills/scan.ts'
import { readSkillFile, type Skill } from '../../core/library/skills/skill.ts'
import type { Desk } from '../../core/store/desk.ts'
import { unlessMissing } from '../../core/store/files.ts'
import { parseSkill, type SkillFields } from '../../core/text/front-matter/skill-file.ts'
import type { Agent } from '../dsh-versions/dsh-types.ts'

export const SHELF_PROVIDER = 'skill-desk-session'

/** One agent's session skills, in a layer of DSH's registry that no other agent sees. */
export class Shelf {
  private readonly agent: Agent
  private readonly roots: Root[]
  private skills: Skill[] = []
  private control: SkillProviderControl | undefined
  private unregister: (() => void) | undefined

  constructor(desk: Desk, agent: Agent, sessionIds: string[]) {
    this.agent = agent
    this.roots = sessionIds.map((id) => sessionRoot(desk, id))
  }

  /** A registry change makes DSH read every root again for every agent, so an empty or unchanged shelf must not cause one. */
  sync(): void {
    const skills = loadedSkills(scanLibrarySync(this.roots))
    if (skills.length === this.skills.length && skills.every((skill, index) => skill === this.skills[index])) return
    this.skills = skills
    this.control?.invalidate()
    this.unregister ??= this.agent.ctx.get('skills')?.registerProvider((control) => {
      this.control = control
      return {
        name: SHELF_PROVIDER,
        list: () => Promise.resolve(this.skills.flatMap(toCandidate)),
        get: ({ locator }) => Promise.resolve(load(locator as string)),
      }
    })
  }

  /** A provider registered on an agent would otherwise outlive the plugin. */
  withdraw(): void {
    this.unregister?.()
  }
}

function toCandidate({ fields, path }: Skill, rank: number): SkillCandidate[] {
  return fields ? [{ ...summaryOf(fields, path), path, rank, locator: path }] : []
}

function load(path: string): SkillDefinition | undefined {
  const parsed = parseSkill(unlessMissing(() => readSkillFile(path)) ?? '')
  return parsed.loads
    ? { ...summaryOf(parsed.fields, path), path, metadata: parsed.fields.metadata, content: parsed.body }
    : undefined
}

function summaryOf({ name, description, whenToUse, modelInvocable, userInvocable }: SkillFields, path: string): SkillSummary {
  return {
    name,
    description,
    whenToUse,
    invocation: { modelInvocable, userInvocable },
    source: 'session',
    provider: SHELF_PROVIDER,
    resourceBase: { kind: 'directory', path: dirname(path) },
  }
}
