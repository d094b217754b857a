// Turns a plan into the runs that DSH makes, and their reports into results.
import { t } from '../../../base/messages.ts'
import { RULES_SKILL } from '../../../library/candidate.ts'
import { indexLibrary } from '../../../library/search/library-index.ts'
import { readSelection } from '../../../library/selection/selection.ts'
import { listRoots } from '../../../library/skills/roots.ts'
import { loadedSkills, scanLibrary } from '../../../library/skills/scan.ts'
import type { Skill } from '../../../library/skills/skill.ts'
import { isAmongCases } from '../../../library/skills/version-key.ts'
import type { Desk } from '../../../store/desk.ts'
import type { TriggerCase } from '../../../text/cases.ts'
import { searchSkills } from '../../../text/ranking/search.ts'
import { baseOf } from '../../learning/index.ts'
import { partsOf, type WholeSkill } from '../subject/subject.ts'
import { findCompanions } from './companions.ts'
import { type Injected, RunReport } from './job.ts'
import type { TrialPlan } from './plan.ts'
import type { TrialRun } from './results.ts'
import type { Run } from './runner.ts'

const RIVALS = 5

export type PlannedRun = Run & Pick<TrialRun, 'caseId' | 'side' | 'number'>

/** The sides take turns, so that a provider's bad minutes hit both alike. */
export async function taskRuns(desk: Desk, plan: TrialPlan): Promise<PlannedRun[]> {
  const { subject, baseline, tasks, project, runs, steps, seconds } = plan
  const [first] = subject.contents
  const skillNames = [...subject.contents, ...baseline].map(({ name }) => name)
  const others = await otherSkillsFor(desk, plan)
  const composed = subject.candidate?.kind === 'compose' ? subject.candidate.sources.map(({ name }) => name) : []
  const companions = findCompanions(desk, [...subject.contents, ...baseline], others, composed)
  const isInjected = first.name === RULES_SKILL || readSelection(desk).skills.some(({ path }) => path === subject.skill?.path)
  // In real use the model does not choose such a skill, so it is not left to choose it here.
  const givenAtOnce = (skills: WholeSkill[]): Injected[] =>
    skills.map(partsOf).flatMap(({ name, body, modelInvocable }) => (isInjected || !modelInvocable ? { name, body } : []))
  const cases = new Map([...first.files].filter(([path]) => isAmongCases(path)))
  return Array.from({ length: runs }, (_, index) => index + 1).flatMap((number) =>
    tasks.flatMap(({ id: caseId, prompt, startsWith: files, verify, assertions, expectedOutput }) =>
      sidesOf(plan).map(([side, skills]) => ({
        ...{ caseId, side, number, files, project, prompt, skillNames },
        cases: verify === undefined ? undefined : cases,
        skills: [...skills, ...companions],
        job: { type: 'task' as const, steps, seconds, injected: givenAtOnce(skills), verify, assertions, expectedOutput },
      })),
    ),
  )
}

export async function triggerRunsOfSides(desk: Desk, plan: TrialPlan): Promise<PlannedRun[]> {
  const runsOf = await triggerRunMaker(desk, plan)
  return sidesOf(plan).flatMap(([side, skills]) => (skills.length > 0 ? runsOf(plan.triggers, skills, side) : []))
}

function sidesOf({ subject, baseline }: TrialPlan): [TrialRun['side'], WholeSkill[]][] {
  return [
    ['tested', subject.contents],
    ['baseline', baseline],
  ]
}

/** Each request also gets the library's best matches for it, since a skill has to be chosen from among those. */
export async function triggerRunMaker(
  desk: Desk,
  plan: TrialPlan,
): Promise<(cases: TriggerCase[], skills: WholeSkill[], side?: TrialRun['side']) => PlannedRun[]> {
  const index = await indexLibrary(
    desk,
    (await otherSkillsFor(desk, plan)).filter(({ fields }) => fields?.modelInvocable),
  )
  const textOnly = ({ name, text }: Pick<WholeSkill, 'name' | 'text'>): WholeSkill => ({ name, text, files: new Map() })
  return (cases, skills, side = 'tested') =>
    cases.flatMap((each) => {
      const rivals = searchSkills(index, each.prompt, { maxResults: RIVALS }).map(({ skill }) => baseOf(skill))
      const run = {
        side,
        caseId: String(plan.triggers.indexOf(each) + 1),
        prompt: each.prompt,
        skills: [...skills, ...rivals].map(textOnly),
      }
      return Array.from({ length: plan.runs }, (_, at) => ({
        ...run,
        number: at + 1,
        job: { type: 'trigger' as const, seconds: plan.seconds },
      }))
    })
}

async function otherSkillsFor(desk: Desk, { subject, baseline, project }: TrialPlan): Promise<Skill[]> {
  const own = [...subject.contents, ...baseline].map(({ name }) => name)
  const library = await scanLibrary(listRoots(desk, { cwds: project === undefined ? [] : [project] }))
  return loadedSkills(library).filter(({ name }) => !own.includes(name))
}

export function runOf(
  { subject, baseline, triggers }: TrialPlan,
  { caseId, side, number, job }: PlannedRun,
  report: RunReport,
): TrialRun {
  const { unfinished, steps, tokens, ms, loaded } = report
  const wasLoaded = (side === 'tested' ? subject.contents : baseline).some(({ name }) => loaded.includes(name))
  const { shouldTrigger } = triggers[Number(caseId) - 1] ?? {}
  const ofTrigger = {
    text: shouldTrigger ? t('The model loads the skill.') : t('The model does not load the skill.'),
    passed: wasLoaded === shouldTrigger,
    evidence: loaded.length > 0 ? t('It loaded {0}.', loaded.join(', ')) : t('It loaded no skill.'),
  }
  const checks = job.type === 'trigger' && unfinished === undefined ? [ofTrigger] : report.checks
  return { caseId, side, number, unfinished, checks, wasLoaded, steps, tokens, ms }
}
