import { listVersions } from '../../core/journal/history.ts'
import { readRecord } from '../../core/library/records.ts'
import { acceptCandidate } from '../../core/review/accept.ts'
import { fileCandidates } from '../../core/review/file-candidate.ts'
import { compare, LIBRARY_SIZES, measure, ms, ratio, type Table, withCorpus } from '../support/bench.ts'
import { cliJson } from '../support/cli.ts'
import { writeCorpusSkills } from '../support/corpus.ts'
import { createDesk, draftOf, propose, updateOf } from '../support/desk.ts'
import { skillText, writeSkill } from '../support/home.ts'
import { runChecked } from '../support/process.ts'

const PENDING = 20
const RUNS = 7

async function timeVerbs(size: number) {
  const { home, desk } = createDesk()
  const [{ name }] = writeCorpusSkills(home.userRoot, size)
  await fileCandidates(desk, Array.from({ length: PENDING }, (_, index) => draftOf(`drafted-${index}`)))
  const [{ id }] = await cliJson<{ id: string }[]>(home, ['list'])
  const verb = (...args: string[]) => () => cliJson(home, args)
  const { bare, ...verbs } = await compare({
    bare: () => runChecked(process.execPath, ['-e', '0']),
    list: verb('list'),
    diff: verb('diff', id),
    accept: verb('accept', id),
    undo: verb('undo'),
    'inject add': verb('inject', 'add', name),
  }, { runs: RUNS })
  const times = Object.fromEntries(Object.entries(verbs).map(([label, { median }]) => [label, ms(median)]))
  return { 'skills': size, 'node -e 0': ms(bare.median), 'list ÷ node': ratio(verbs.list.median / bare.median), ...times }
}

async function timeJournal(): Promise<Table['rows']> {
  const { home, desk } = createDesk()
  const path = writeSkill(home.userRoot, 'deploy')
  const change = async (run: number) =>
    acceptCandidate(desk, (await propose(home, updateOf(path, skillText('deploy', { body: `Version ${run}.` })))).id)
  const rows = []
  let entries = 0
  for (const size of [100, 1000]) {
    while (entries < size) await change(entries++)
    const accept = await measure(() => change(entries++), { runs: RUNS })
    const history = await measure(() => listVersions(desk, readRecord(desk, path).id), { runs: RUNS })
    const cli = await measure(() => cliJson(home, ['history']), { runs: RUNS })
    rows.push({ 'entries': size, 'file and accept': ms(accept.median), 'a skill’s versions': ms(history.median), 'skill-desk history': ms(cli.median) })
  }
  return rows
}

export default withCorpus('Review', async () => {
  const rows = []
  for (const size of LIBRARY_SIZES) rows.push(await timeVerbs(size))
  return [
    { title: 'Review from the CLI', rows, note: `Whole process, median of ${RUNS}, with ${PENDING} candidates pending.` },
    { title: 'A growing journal', rows: await timeJournal(), note: `Median of ${RUNS}.` },
  ]
})
