import { messageOf } from '../../core/base/refusal.ts'
import { isSameCode, type SkillCode } from '../../core/library/skills/skill-code.ts'
import type { Agent } from '../dsh-versions/dsh-types.ts'
import { Package, type Runner } from './run-package.ts'
import type { Audience, Visibility } from './visibility.ts'

/** The one running copy of a tool skill, with the sessions that share it. */
export class Instance implements Audience {
  readonly sessions = new Set<string>()
  declared: string[] = []
  /** The approved code that should be running. After a failed update, `current` holds an earlier version. */
  wanted: SkillCode | undefined
  current: Package | undefined
  /** Why `wanted` is not running. */
  error: string | undefined
  skill: { id: string; name: string; path: string }
  private readonly visibility: Visibility
  private fallbacks: SkillCode[] = []
  private wasAwaited = false
  private agent: Agent | undefined

  constructor(skill: Instance['skill'], visibility: Visibility) {
    this.skill = skill
    this.visibility = visibility
  }

  /** Replaces the running code with `code`. If `code` does not start, runs the first version in `earlier` that does. */
  async switchTo(runner: Runner, code: SkillCode, earlier: SkillCode[], agent: Agent | undefined): Promise<void> {
    this.wanted = code
    this.error = undefined
    this.agent = agent ?? this.agent
    await this.runFirstOf(runner, [code, ...earlier])
  }

  /** Syncs with the runner, and returns whether a start just ended. Browser code starts late, and DSH's panel can stop code. */
  async followRunner(runner: Runner): Promise<boolean> {
    const { current, wasAwaited } = this
    if (!current || current.isAwaited) return false
    this.wasAwaited = false
    if (current.isRunning) return wasAwaited
    const { error } = current
    this.error ??= error
    await this.remove()
    if (error !== undefined) await this.runFirstOf(runner, this.fallbacks)
    return error !== undefined
  }

  async remove(): Promise<void> {
    const { current } = this
    this.current = undefined
    await current?.remove()
    this.visibility.forget(this)
  }

  private async runFirstOf(runner: Runner, versions: SkillCode[]): Promise<void> {
    const { inspectCode } = await import('../../core/features/tool-skills/index.ts')
    for (const [index, code] of versions.entries()) {
      this.fallbacks = versions.slice(index + 1)
      if (isSameCode(this.current?.code.hashes, code.hashes)) return
      try {
        const staged = new Package(runner, this.skill.name, code, this.agent)
        await this.remove()
        this.declared = code.client ? inspectCode(code.host.toString()).tools.map(({ name }) => name) : []
        await this.visibility.during(this, () => staged.run())
        this.current = staged
        this.wasAwaited = staged.isAwaited
        return
      } catch (error) {
        this.error ??= messageOf(error)
      }
    }
  }
}
