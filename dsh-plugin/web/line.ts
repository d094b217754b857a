import { collectInSlices } from '../../core/base/slices.ts'
import { composerLine, InjectionResolver, type InjectionScope, reportInjection } from '../../core/features/offering/index.ts'
import { countToolSkills, hasCode } from '../../core/features/tool-skills/index.ts'
import { listPending } from '../../core/library/candidate.ts'
import { listRoots, type Root, type Scope } from '../../core/library/skills/roots.ts'
import { loadedSkills, scanLibrary } from '../../core/library/skills/scan.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import type { Desk } from '../../core/store/desk.ts'
import type { ServedLine } from './protocol.ts'

interface Conversation {
  picked: string[]
  held(): string[] | undefined
}

/** The status bar's line as it holds for one session, with the counts of its tool skills. */
export class Lines {
  private readonly desk: Desk
  private readonly resolver: InjectionResolver
  /** The tool skills of each root. They are cached, because finding them looks into every skill's folder. */
  private readonly toolSkills = new Map<string, Promise<Skill[]>>()

  constructor(desk: Desk) {
    this.desk = desk
    this.resolver = new InjectionResolver(desk)
  }

  async lineFor(
    scope: Required<Scope>,
    conversation: Conversation,
    askRegistry: InjectionScope['askRegistry'],
  ): Promise<ServedLine> {
    const { desk } = this
    const report = await reportInjection(desk, scope.cwds, this.resolver, askRegistry)
    const toolSkills = await Promise.all(listRoots(desk, scope).map((root) => this.toolSkillsIn(root)))
    const facts = {
      mode: report.mode,
      // Leave out the skills' text, which the page does not need.
      skills: report.skills.map(({ name, state, cause, detail, isInjected, tokens, impostor }) => {
        return { name, state, cause, detail, isInjected, tokens, impostor }
      }),
      pending: listPending(desk).length,
      picked: conversation.picked,
      held: report.mode === 'start-only' ? conversation.held() : undefined,
      tools: countToolSkills(desk, toolSkills.flat()),
    }
    return { ...composerLine(facts), facts }
  }

  /** Call when a skill may have been added or removed. */
  forget(): void {
    this.toolSkills.clear()
    this.resolver.retry()
  }

  private toolSkillsIn(root: Root): Promise<Skill[]> {
    const found =
      this.toolSkills.get(root.path) ??
      scanLibrary([root]).then(async (library) => (await collectInSlices(withCode(loadedSkills(library)))).flat())
    this.toolSkills.set(root.path, found)
    return found
  }
}

/** Yields for every skill, so that a large library is looked through in slices. */
function* withCode(skills: Skill[]): Generator<Skill[]> {
  for (const skill of skills) yield hasCode(skill.folder) ? [skill] : []
}
