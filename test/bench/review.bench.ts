import { dirname, join } from 'node:path'
import { listVersions } from '../../core/library/skills/versions.ts'
import { undo } from '../../core/features/upkeep/undo.ts'
import { readRecord } from '../../core/library/skills/records.ts'
import { acceptCandidate } from '../../core/features/review/accept.ts'
import { fileCandidates } from '../../core/features/review/file-candidate.ts'
import { createSkill, deleteSkill } from '../../core/features/shelves/edit.ts'
import { disableSkill, moveSkill } from '../../core/features/shelves/move.ts'
import { compare, LIBRARY_SIZES, megabytes, ms, ratio, type Table, timeOnce, type Timing, withCorpus } from '../support/bench.ts'
import { cliJson } from '../support/cli.ts'
import { writeCorpusSkills } from '../support/corpus.ts'
import { baseAt, createDesk, draftOf, propose, updateOf } from '../support/desk.ts'
import { skillText, tempDir, writeFile, writeSkill } from '../support/home.ts'
import { metered } from '../support/meter.ts'
import { runChecked } from '../support/process.ts'
import { renameSkill } from '../../core/features/shelves/rename.ts'

const PENDING = 20
const RUNS = 7

const medians = (timings: Record<string, Timing>) => Object.fromEntries(Object.entries(timings).map(([label, { median }]) => [label, ms(median)]))

async function timeLibrary(size: number) {
  const { home, desk } = createDesk()
  const skills = writeCorpusSkills(home.userRoot, size)
  await fileCandidates(desk, Array.from({ length: PENDING }, (_, index) => draftOf(`drafted-${index}`)))
  const [{ id }, ...others] = await cliJson<{ id: string }[]>(home, ['list'])
  const meter = metered(home)
  const verb = (...args: string[]) => () => cliJson(home, args)
  const { bare, ...verbs } = await compare({
    'bare': () => runChecked(process.execPath, ['-e', '0']),
    'list': verb('list'),
    'diff': verb('diff', id),
    'accept': verb('accept', id),
    'undo': verb('undo'),
    'reject': (run) => cliJson(home, ['reject', others[run].id]),
    'purge': (run) => cliJson(home, ['purge', others[run].id, '--yes']),
    // Purge has just erased the cache.
    'diff, no cache': () => cliJson(meter, ['diff', id]),
    'inject add': verb('inject', 'add', skills[0].name),
  }, { runs: RUNS })
  const cli = { 'skills': size, 'list ÷ node': ratio(verbs.list.median / bare.median), ...medians(verbs), 'peak memory': megabytes(meter.usage().peakBytes) }
  return { cli, shelves: { skills: size, ...await timeShelves(home, desk, skills) } }
}

async function timeShelves(home, desk, [one, other]) {
  const merge = async () => {
    const { id } = await propose(home, draftOf('merged', { kind: 'merge', sources: [one, other].map(({ path }) => baseAt(path)) }))
    await acceptCandidate(desk, id)
  }
  const operations = {
    create: () => createSkill(desk, { shelf: 'user' }, { name: 'created', text: skillText('created') }),
    rename: () => renameSkill(desk, one.path, 'renamed'),
    move: () => moveSkill(desk, one.path, { shelf: 'project', cwd: home.workspace }),
    disable: () => disableSkill(desk, one.path),
    delete: () => deleteSkill(desk, one.path),
    merge,
  }
  const steps = Object.entries(operations).flatMap(([label, work]) => [[label, work], [`undo ${label}`, () => undo(desk)]])
  const timings = await compare(Object.fromEntries(steps), { runs: RUNS })
  return medians(Object.fromEntries(Object.entries(timings).filter(([label]) => !label.startsWith('undo'))))
}

async function timeJournal(): Promise<Table['rows']> {
  const { home, desk } = createDesk()
  const meter = metered(home)
  const path = writeSkill(home.userRoot, 'deploy')
  const change = async (run: number) =>
    acceptCandidate(desk, (await propose(home, updateOf(path, skillText('deploy', { body: `Version ${run}.` })))).id)
  const rows = []
  let entries = 0
  for (const size of [100, 1000]) {
    while (entries < size) await change(entries++)
    const timings = await compare({
      'file and accept': () => change(entries++),
      'a skill’s versions': () => listVersions(desk, readRecord(desk, path).id),
      'skill-desk history': () => cliJson(meter, ['history']),
    }, { runs: RUNS })
    rows.push({ 'entries': size, ...medians(timings), 'its peak memory': megabytes(meter.usage().peakBytes) })
  }
  return rows
}

async function timeManyFiles(files: number) {
  const { home, desk } = createDesk()
  const path = writeSkill(home.userRoot, 'large')
  for (let file = 1; file < files; file++) writeFile(join(dirname(path), `part-${file % 30}`, `${file}.md`), `File ${file}.\n`.repeat(200))
  const source = dirname(writeSkill(tempDir(), 'imported'))
  const timeReview = async (text: string, changed: number) => {
    for (let file = 1; file < changed; file++) writeFile(join(source, `part-${file % 30}`, `${file}.md`), `${text} ${file}.\n`.repeat(200))
    await cliJson(home, ['import', source])
    const [{ id }] = await cliJson<{ id: string }[]>(home, ['list'])
    const times = [await timeOnce(() => cliJson(home, ['diff', id])), await timeOnce(() => cliJson(home, ['accept', id]))]
    return times.map(ms).join(' / ')
  }
  const reviews = { 'new': await timeReview('New', files), '3 files changed': await timeReview('Few', 4), 'all rewritten': await timeReview('All', files) }
  const move = await timeOnce(() => moveSkill(desk, path, { shelf: 'project', cwd: home.workspace }))
  return { files, ...reviews, move: ms(move), undo: ms(await timeOnce(() => undo(desk))) }
}

export default withCorpus('Review', async () => {
  const libraries = []
  for (const size of LIBRARY_SIZES) libraries.push(await timeLibrary(size))
  return [
    { title: 'Review from the CLI', rows: libraries.map(({ cli }) => cli), note: `Whole process, median of ${RUNS}, with up to ${PENDING} candidates pending. The memory is that of a diff with no cache.` },
    { title: 'Shelves, as the editor calls them', rows: libraries.map(({ shelves }) => shelves), note: `Median of ${RUNS}, in a process that has scanned the library.` },
    { title: 'A skill of many files', rows: [await timeManyFiles(300), await timeManyFiles(3000)], note: 'One run. Two figures are diff and accept by the CLI, as whole processes.' },
    { title: 'A growing journal', rows: await timeJournal(), note: `Median of ${RUNS}.` },
  ]
})
