import { availableParallelism } from 'node:os'
import { readSubject } from '../../core/features/evidence/subject/subject.ts'
import { TriggerFinder } from '../../core/features/evidence/triggers/triggers.ts'
import { logActivity } from '../../core/library/activity/log-activity.ts'
import { recordOutcome } from '../../core/library/activity/use-outcomes.ts'
import { readRecord } from '../../core/library/skills/records.ts'
import { compare, LIBRARY_SIZES, measure, ms, type Table, withCorpus } from '../support/bench.ts'
import { cliJson } from '../support/cli.ts'
import { corpusQueries, writeCorpusSkills } from '../support/corpus.ts'
import { createDesk, read } from '../support/desk.ts'
import { runHeadless } from '../support/dsh/headless.ts'
import { bash, ScriptedModel } from '../support/dsh/model.ts'
import { trialEnv, writeTestedSkill } from '../support/dsh/trials.ts'
import { createHome, writeFile } from '../support/home.ts'
import { shareCalled } from '../support/simulated-trials.ts'

async function timeLibrary(size: number) {
  const { home, desk } = createDesk()
  const skills = writeCorpusSkills(home.userRoot, size)
  const [{ path, name }] = skills
  for (const [turn, { query }] of corpusQueries().filter((_, index) => index % 6 === 0).entries()) logActivity(desk, { outcome: 'too-few-calls', sessionId: 'bench', turn, task: query })
  const ids = skills.slice(0, 100).map((skill) => readRecord(desk, skill.path).id)
  for (let turn = 0; turn < 5000; turn++) recordOutcome(desk, { skillId: ids[turn % ids.length], name, version: 'old', sessionId: 'bench', turn, ending: 'completed', steps: 5, tokens: 9000 })
  const finder = await TriggerFinder.of(desk, readSubject(desk, { path }))
  const edit = await measure((run) => finder.find(readSubject(desk, { path }, { [path]: `${read(path)}\nEdit ${run}` })), { runs: 40 })
  const verbs = await compare({ triggers: () => cliJson(home, ['triggers', name]), stats: () => cliJson(home, ['stats']) }, { runs: 5 })
  return { 'skills': size, 'an edit': ms(edit.median), 'its p95': ms(edit.p95), 'skill-desk triggers': ms(verbs.triggers.median), 'skill-desk stats': ms(verbs.stats.median) }
}

/** Both sides start DSH equally often and equally many at a time, and it makes the same calls. */
async function timeTrial(projectFiles: number) {
  const [home, model, runs] = [createHome(), await ScriptedModel.start(), 12]
  const [prompt, steps] = ['Make the report', [bash('touch done')]]
  for (let file = 0; file < projectFiles; file++) writeFile(`${home.workspace}/part-${file % 30}/${file}.txt`, `File ${file}.\n`.repeat(200))
  writeTestedSkill(home.userRoot, 'report', 'Make it.', [{ prompt, verify: 'test -f done' }])
  const patches = [{ id: 'session-title-llm', disabled: true }]
  const parallel = Math.min(4, 2 * availableParallelism())
  const lane = async () => {
    for (let run = 0; run < runs / parallel; run++) await runHeadless({ home, model, prompt, steps, patches, mount: 'none' })
  }
  const { bare, trial } = await compare({
    bare: () => Promise.all(Array.from({ length: parallel }, lane)),
    trial: () => cliJson(home, ['test', 'report', '--runs', String(runs / 2), '--yes'], { env: trialEnv(home, model) }),
  }, { runs: 3 })
  model.stop()
  return { 'files in the project': projectFiles, 'DSH alone': ms(bare.median), 'trial': ms(trial.median), 'ours, for each run': ms((trial.median - bare.median) / runs) }
}

function simulate(): Table['rows'] {
  return [[1, 3, 1], [3, 3, 1], [3, 3, 4], [8, 3, 4], [8, 10, 1]].map(([cases, runs, checks]) => {
    const share = (effect: number, trials: number) => `${(100 * shareCalled({ cases, runs, checks, effect, trials })).toFixed(1)}%`
    return { cases, runs, 'checks in a case': checks, 'no effect': share(0, 10_000), '30 points better': share(0.3, 1000) }
  })
}

export default withCorpus('Evidence', async () => {
  const [libraries, trials] = [[], []] as Table['rows'][]
  for (const size of LIBRARY_SIZES) libraries.push(await timeLibrary(size))
  for (const files of [0, 1000]) trials.push(await timeTrial(files))
  return [
    { title: 'Triggers of 100 requests, and 5,000 outcomes', rows: libraries },
    { title: 'A trial of twelve runs', rows: trials },
    { title: 'Simulated trials that are called better or worse', rows: simulate() },
  ]
})
