import type { SkillDefinition } from '@deepseek-ai/dsh-skill'
import { messageOf } from '../../core/base/refusal.ts'
import { type Lookup, skillContent } from '../../core/features/offering/index.ts'
import { findProject } from '../../core/library/skills/roots.ts'
import { isInside } from '../../core/store/paths.ts'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'
import { skillLookup } from '../dsh-versions/index.ts'

/** A provider that hangs must not block the turn. */
const TIMEOUT_MS = 15_000

/** Looks up selected skills that are in no root, because other DSH plugins provide them. */
export class Registry {
  private readonly ctx: Context
  /** Names known to be absent, cached until the catalog changes. Checking for absence sorts the whole catalog, which is slow. */
  private absent = new WeakMap<Agent, Set<string>>()

  constructor(ctx: Context) {
    this.ctx = ctx
    ctx.on('skills/change', () => this.forget())
    ctx.on('agent-preset/selected', () => this.forget())
  }

  forget(): void {
    this.absent = new WeakMap()
  }

  async ask(name: string, agent: Agent | undefined, signal?: AbortSignal): Promise<Lookup> {
    const skills = this.ctx.get('skills')
    if (!skills) return { cause: 'incomplete' }
    // Without an agent's scope, DSH Web returns an empty list marked complete.
    if (!agent) return { cause: 'no-session' }
    const absent = this.absent.get(agent) ?? new Set()
    this.absent.set(agent, absent)
    if (absent.has(name)) return { cause: 'gone' }
    try {
      const lookup = skillLookup(this.ctx, agent, AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]))
      const winner = await skills.get(name, lookup)
      const impostor = winner && isImpostor(winner, lookup.cwd) ? winner : undefined
      const skill = impostor ? await skills.get(name, { ...lookup, cwd: undefined }) : winner
      if (skill && !isImpostor(skill, lookup.cwd)) {
        return { cause: 'current', content: skillContent({ name, body: skill.content, resourceBase: skill.resourceBase }) }
      }
      const { complete, skills: listed } = await skills.snapshot(lookup)
      if (!complete) return { cause: 'incomplete' }
      if (impostor) return { cause: 'replaced', detail: impostor.path ?? impostor.provider }
      if (listed.some((each) => each.name === name))
        return { cause: 'broken', detail: 'Its provider lists it but does not return it.' }
      absent.add(name)
      return { cause: 'gone' }
    } catch (error) {
      return { cause: 'broken', detail: messageOf(error) }
    }
  }
}

/** Whether the skill belongs to this session or workspace only. The user's selection by name never means such a skill. */
function isImpostor({ source, path }: SkillDefinition, cwd: string | undefined): boolean {
  if (source === 'session' || source.startsWith('project-')) return true
  return source !== 'bundled' && path !== undefined && cwd !== undefined && isInside(findProject(cwd), path)
}
