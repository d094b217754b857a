import { describeState, needsAttention, reportInjection, statusLine } from '../../core/injection/describe.ts'
import type { InjectionResolver } from '../../core/injection/resolver.ts'
import { listRoots } from '../../core/library/roots.ts'
import { loadedSkills, scanLibrary } from '../../core/library/scan.ts'
import type { Skill } from '../../core/library/skill.ts'
import { listPending } from '../../core/review/candidate.ts'
import type { Desk } from '../../core/state/desk.ts'
import { collectInSlices } from '../../core/state/slices.ts'
import { countToolSkills, hasCode } from '../../core/tool-skills/tool-state.ts'
import type { ComposerLine } from './protocol.ts'

/** The status bar's line as it holds for one session, with the counts of its tool skills. */
export async function composerLine(desk: Desk, resolver: InjectionResolver, scope: { cwds: string[]; sessionIds: string[] }): Promise<ComposerLine> {
  const report = await reportInjection(desk, scope.cwds, resolver)
  const toolSkills = await collectInSlices(withCode(loadedSkills(await scanLibrary(listRoots(desk, scope)))))
  const { running, awaitingApproval } = countToolSkills(desk, toolSkills.flat())
  const tools = (count: number, state: string): string[] => (count > 0 ? [`${count} ${count === 1 ? 'tool' : 'tools'} ${state}`] : [])
  return {
    parts: [...statusLine(report, listPending(desk).length), ...tools(running, 'running'), ...tools(awaitingApproval, 'awaiting approval')],
    needsAttention: needsAttention(report),
    details: [
      ...report.skills.map((skill) => `${skill.name}: ${describeState(skill)}. ${skill.reason}`.trim()),
      'Choose skills and review candidates in VS Code, or with the skill-desk command.',
    ].join('\n'),
  }
}

/** Yields for every skill, so that a large library is looked through in slices. */
function* withCode(skills: Skill[]): Generator<Skill[]> {
  for (const skill of skills) yield hasCode(skill.folder) ? [skill] : []
}
