import { existsSync } from 'node:fs'
import { MAX_INJECTED_SKILLS } from '../../../base/limits.ts'
import { messageOf } from '../../../base/refusal.ts'
import { approveSelectedText, needsApproval } from '../../../library/selection/change-selection.ts'
import { readSelectionAt, type SelectedSkill } from '../../../library/selection/selection.ts'
import { listRoots, userRoots } from '../../../library/skills/roots.ts'
import { readSkillFile } from '../../../library/skills/skill.ts'
import type { Desk } from '../../../store/desk.ts'
import { LastGood } from './last-good.ts'
import { readPublishedLookup } from './published.ts'
import { type Cause, type Injection, type Lookup, type ResolvedSkill, stateOf } from './resolved.ts'
import { SkillFiles } from './skill-files.ts'

/** Failures that may be temporary. The last good text stays in use during them. */
const TEMPORARY_CAUSES: Cause[] = ['broken', 'incomplete', 'no-session']

export interface InjectionScope {
  /** A session's working folder, or an editor's folders. */
  cwds: string[]
  /** Asks DSH for a skill that is in no root. Without it, a running plugin's last answer is used. */
  askRegistry?: (name: string) => Promise<Lookup>
}

/** Resolves the selection to states and exact text, for the plugin, the editor and the CLI. Reuse an instance: it caches. */
export class InjectionResolver {
  private readonly desk: Desk
  private readonly files: SkillFiles
  private readonly lastGood: LastGood
  private keptNames: string | undefined

  constructor(desk: Desk) {
    this.desk = desk
    this.files = new SkillFiles(desk)
    this.lastGood = new LastGood(desk)
  }

  /** Reads the selection on every call, so a toggle takes effect before any watcher reports it. */
  async resolve(scope: InjectionScope): Promise<Injection> {
    const { mode, skills: selected } = readSelectionAt(this.desk, scope.cwds)
    const skills = await Promise.all(
      selected.map(async (skill, position): Promise<ResolvedSkill> => {
        const lookup: Lookup =
          position >= MAX_INJECTED_SKILLS
            ? { cause: 'over-limit' }
            : await this.lookUp(skill, scope).catch((error: unknown) => ({ cause: 'broken', detail: messageOf(error) }))
        return { ...skill, ...lookup, state: stateOf(lookup.cause), content: this.contentOf(skill, lookup) }
      }),
    )
    this.dropStaleTexts(skills)
    return { mode, skills }
  }

  /** Makes the next `resolve` read every file again. */
  retry(): void {
    this.files.forget()
  }

  private async lookUp(selected: SelectedSkill & { isElsewhere?: true }, scope: InjectionScope): Promise<Lookup> {
    const { name, path, project, approved } = selected
    if (path === undefined) return this.lookUpByName(name, scope)
    if (selected.isElsewhere) return { cause: 'other-project', detail: project }
    if (approved !== undefined && (project !== undefined || existsSync(path)))
      return this.files.readApproved(name, path, approved)
    if (project !== undefined) return { cause: 'changed' }
    const live = this.files.readLive(name, path)
    // The skill became a link after it was chosen, or release 0.1.0 chose it. From now on its changes need approval.
    if (live?.content !== undefined && needsApproval(this.desk, path))
      await approveSelectedText(this.desk, path, readSkillFile(path))
    if (live) return live
    const { skill, fault } = await this.files.search(name, listRoots(this.desk, scope))
    if (fault) return { cause: 'incomplete', detail: fault.message }
    return skill && skill.path !== path ? { cause: 'replaced', detail: skill.path } : { cause: 'gone' }
  }

  /** A skill that was selected by name only never resolves to a workspace file, because nobody approved that file. */
  private async lookUpByName(name: string, scope: InjectionScope): Promise<Lookup> {
    const { skill, fault } = await this.files.search(name, userRoots(this.desk))
    const live = skill && this.files.readLive(name, skill.path)
    if (live) return { ...live, path: skill.path }
    const lookup = (await scope.askRegistry?.(name)) ?? readPublishedLookup(this.desk, name)
    return fault && lookup.cause === 'gone' ? { cause: 'incomplete', detail: fault.message } : lookup
  }

  private contentOf(skill: SelectedSkill, { cause, content }: Lookup): string | undefined {
    if (content !== undefined) this.lastGood.keep(skill, content)
    return content ?? (cause === 'current' || TEMPORARY_CAUSES.includes(cause) ? this.lastGood.read(skill) : undefined)
  }

  private dropStaleTexts(skills: ResolvedSkill[]): void {
    const names = skills.filter(({ cause }) => cause !== 'gone' && cause !== 'replaced').map(({ name }) => name)
    if (names.join() !== this.keptNames) this.lastGood.forgetAllBut(names)
    this.keptNames = names.join()
  }
}
