// Runs a planned trial and stores its result.
import { dirname } from 'node:path'
import { meanOf } from '../../../base/mean.ts'
import { t } from '../../../base/messages.ts'
import { RULES_SKILL } from '../../../library/candidate.ts'
import { indexLibrary } from '../../../library/search/library-index.ts'
import { readSelection } from '../../../library/selection/selection.ts'
import { casesIn } from '../../../library/skills/cases.ts'
import { readRecord } from '../../../library/skills/records.ts'
import { listRoots } from '../../../library/skills/roots.ts'
import { loadedSkills, scanLibrary } from '../../../library/skills/scan.ts'
import type { Skill } from '../../../library/skills/skill.ts'
import type { Desk } from '../../../store/desk.ts'
import { newId } from '../../../store/ids.ts'
import { CASES_FILE, type TriggerCase } from '../../../text/cases.ts'
import { searchSkills } from '../../../text/ranking/search.ts'
import { maskSecrets } from '../../../text/secrets/mask.ts'
import { baseOf } from '../../learning/index.ts'
import { partsOf, readWholeSkill, testedVersionOf, type WholeSkill } from '../subject/subject.ts'
import { RunReport } from './job.ts'
import type { TrialPlan } from './plan.ts'
import { saveTrial, type Trial, type TrialRun } from './results.ts'
import { type Run, Runner, type RunnerOptions } from './runner.ts'
import { judgeScores } from './verdict.ts'

export interface TrialOptions extends RunnerOptions {
  onProgress?: ((done: number, total: number) => void) | undefined
}

export type PlannedRun = Run & Pick<TrialRun, 'caseId' | 'side' | 'number'>

/** Call it only after the person has agreed to this plan. */
export async function runTrial(desk: Desk, plan: TrialPlan, options: TrialOptions): Promise<Trial> {
  const { subject, baseline, tasks, triggers } = plan
  const kind = plan.kind === 'tasks' ? 'tasks' : 'triggers'
  const planned = kind === 'tasks' ? await taskRuns(desk, plan) : await triggerRunsOfSides(desk, plan)
  let done = 0
  options.onProgress?.(done, planned.length)
  const reports = await Runner.use(desk, options, (runner) =>
    runner.runAll(planned, () => options.onProgress?.(++done, planned.length)),
  )
  const runs = reports.map((report, index) => runOf(plan, planned[index]!, report))
  const cases = kind === 'tasks' ? tasks : triggers.map((each, index) => ({ ...each, id: String(index + 1) }))
  const scoresOf = (caseId: string, side: TrialRun['side']): number[] =>
    runs.filter((run) => run.caseId === caseId && run.side === side).flatMap((run) => scoreOf(run) ?? [])
  const scores = cases.map((each) => {
    const tested = scoresOf(each.id, 'tested')
    // Without the skill nothing is loaded, which is right exactly where nothing should be.
    const isKnown = 'shouldTrigger' in each && baseline.length === 0
    return { tested, baseline: isKnown ? tested.map(() => Number(!each.shouldTrigger)) : scoresOf(each.id, 'baseline') }
  })
  const trial: Trial = {
    id: newId(),
    at: new Date().toISOString(),
    kind,
    name: subject.name,
    candidateId: subject.candidate?.id,
    skillId: subject.skill && readRecord(desk, subject.skill.path).id,
    version: testedVersionOf(subject.contents),
    against: baseline.map(({ name }) => name),
    model: reports.find(({ model }) => model)?.model,
    cases: cases.map(({ id, prompt }) => ({ id, prompt: maskSecrets(prompt) })),
    casesLeftOut: kind === 'tasks' ? casesIn(desk, subject.contents[0].files).tasks.length - tasks.length : 0,
    runs,
    ...judgeScores(scores),
  }
  await saveTrial(
    desk,
    subject,
    trial,
    reports.map(({ text }) => text),
  )
  return trial
}

/** The share of its checks that a run passed. A run that did not finish has none. */
export function scoreOf({ unfinished, checks }: Pick<TrialRun, 'unfinished' | 'checks'>): number | undefined {
  return unfinished === undefined ? meanOf(checks.map(({ passed }) => Number(passed))) : undefined
}

/** The sides take turns, so that a provider's bad minutes hit both alike. */
async function taskRuns(desk: Desk, plan: TrialPlan): Promise<PlannedRun[]> {
  const { subject, baseline, tasks, project, runs, steps, seconds } = plan
  const [first] = subject.contents
  const skillNames = [...subject.contents, ...baseline].map(({ name }) => name)
  const companions = (await otherSkillsFor(desk, plan))
    .filter(
      ({ name }) =>
        first.text.includes(`\`${name}\``) ||
        first.text.includes(` /${name}`) ||
        subject.candidate?.sources.some((source) => subject.candidate?.kind === 'compose' && source.name === name),
    )
    .map(readWholeSkill)
  const isInjected = first.name === RULES_SKILL || readSelection(desk).skills.some(({ path }) => path === subject.skill?.path)
  // In real use the model does not choose such a skill, so it is not left to choose it here.
  const invocationOf = (skills: WholeSkill[]): string =>
    skills.map((skill) => (isInjected || !partsOf(skill).modelInvocable ? `/${skill.name} ` : '')).join('')
  const casesFolder = dirname(first.files.get(CASES_FILE)?.location ?? '')
  return Array.from({ length: runs }, (_, index) => index + 1).flatMap((number) =>
    tasks.flatMap(({ id: caseId, prompt, startsWith: files, verify, assertions, expectedOutput }) =>
      sidesOf(plan).map(([side, skills]) => ({
        ...{ caseId, side, number, files, project },
        prompt: invocationOf(skills) + prompt,
        skills: [...skills, ...companions],
        job: { type: 'task' as const, prompt, steps, seconds, skillNames, verify, casesFolder, assertions, expectedOutput },
      })),
    ),
  )
}

async function triggerRunsOfSides(desk: Desk, plan: TrialPlan): Promise<PlannedRun[]> {
  const runsOf = await triggerRunMaker(desk, plan)
  return sidesOf(plan).flatMap(([side, skills]) => (skills.length > 0 ? runsOf(plan.triggers, skills, side) : []))
}

function sidesOf({ subject, baseline }: TrialPlan): [TrialRun['side'], WholeSkill[]][] {
  return [
    ['tested', subject.contents],
    ['baseline', baseline],
  ]
}

const RIVALS = 5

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
