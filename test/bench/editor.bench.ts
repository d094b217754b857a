import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { LIBRARY_SIZES, megabytes, ms, type Table, timeOnce, withCorpus } from '../support/bench.ts'
import { writeCorpusSkills } from '../support/corpus.ts'
import type { EditorOptions } from '../support/editor/editor.ts'
import { openFile, runCommand, webview } from '../support/editor/workbench.ts'
import { createHome, type TestHome, writeSkill } from '../support/home.ts'
import { COMMANDS, IMPORTED, writeSkillsToImport } from './editor/commands.ts'
import { measureLibraryPanel } from './editor/library-panel.ts'
import { type HostLoad, startProbedEditor } from './editor/probed-editor.ts'
import { drawnAt, noteDrawing, openFirstCandidate, timeAccepts, timeArrivals } from './editor/review-loop.ts'

const TITLE = 'The extension, packaged, in a real editor'
const [STARTING, OPENING] = ['Starting', 'Opening the first skill or candidate']
/** By then the watchers are up, and so are the built-in extensions that wait for the end of start-up. */
const SETTLE_MS = 4000

type Row = Table['rows'][number]

interface Run {
  review: Row
  library: Row
  commands: Row
  steps: Map<string, HostLoad>
}

const DRAWING: Partial<EditorOptions> = { settings: { 'files.simpleDialog.enable': true }, beforeLoad: async (page) => void await page.addInitScript(noteDrawing) }

/** The first start on a library reads every file. Later ones have the scan's cache. */
async function timeFirstFill(home: TestHome, name: string): Promise<number> {
  const { page, activation, stop } = await startProbedEditor('first-start', { home, ...DRAWING })
  return drawnAt(page, name).then((at) => at - activation.at).finally(stop)
}

async function measureEditor(size: number): Promise<Run> {
  const home = createHome()
  const [name] = writeCorpusSkills(home.userRoot, size).map((skill) => skill.name).sort()
  writeSkillsToImport(home, size)
  const firstFill = await timeFirstFill(home, name)
  const editor = await startProbedEditor(String(size), { home, ...DRAWING })
  const { page, activation, steps, step } = editor
  try {
    const filledAt = await drawnAt(page, name)
    await step(STARTING, () => sleep(SETTLE_MS))
    const arrival = await step('Candidates arriving', () => timeArrivals(page, home))
    const library = await step('The Library, with the first index', () => measureLibraryPanel(page))
    await step('A skill arriving, with the Library open', async () => {
      writeSkill(home.projectRoot, 'newcomer')
      await webview(page).getByRole('button', { name: 'Project 1' }).waitFor()
      await sleep(1500)
    })
    await runCommand(page, 'View: Close All Editors')
    await step(OPENING, () => openFirstCandidate(page))
    const accept = await step('Accepting', () => timeAccepts(page))
    const review = {
      'Activation': ms(activation.at - activation.startedAt),
      'of that, CPU': ms(activation.activationCpuMs),
      'Tree filled': ms(filledAt - activation.at),
      'the first time ever': ms(firstFill),
      'Candidate to row, p95': ms(arrival),
      'Accept to next diff': ms(accept),
    }
    const commands: Row = {}
    for (const [title, run] of Object.entries(COMMANDS)) {
      await runCommand(page, 'View: Close All Editors')
      commands[title] = ms(await step(title, () => timeOnce(() => run({ page, home, name }))))
    }
    const memory = {
      'Host memory, before': megabytes(activation.rssBefore),
      'Host memory, peak': megabytes(Math.max(...[...steps.values()].map(({ rss }) => rss))),
      'Worker memory, peak': megabytes(editor.workerPeak()),
    }
    return { review: { ...review, ...memory }, library, commands, steps }
  } finally {
    await editor.stop()
  }
}

/** The same editor without Skill Desk, starting and opening a skill. */
async function measureBaseline(): Promise<Map<string, HostLoad>> {
  const home = createHome()
  const path = writeSkill(join(home.workspace, 'skills'), 'plain')
  const { page, step, steps, stop } = await startProbedEditor('baseline', { home, extensions: [], settings: { 'files.associations': { '**/SKILL.md': 'markdown' } } })
  try {
    await step(STARTING, () => sleep(SETTLE_MS))
    await step(OPENING, () => openFile(page, path).then(() => sleep(2000)))
    return steps
  } finally {
    await stop()
  }
}

function describeLoad(load: HostLoad | undefined): string {
  return load ? `${Math.round(load.blockMs)} (${Math.round(load.blockCpuMs)}) ms, ${Math.round(load.rss / 1024 ** 2)} MB` : ''
}

export default withCorpus(TITLE, async () => {
  const baseline = await measureBaseline()
  const runs = new Map<number, Run>()
  for (const size of LIBRARY_SIZES) runs.set(size, await measureEditor(size))
  const bySize = (part: 'review' | 'library'): Row[] => [...runs].map(([size, run]) => ({ Skills: size, ...run[part] }))
  const columns = (cell: (run: Run) => string | number): Row => Object.fromEntries([...runs].map(([size, run]) => [`${size} skills`, cell(run)]))
  const [{ steps }] = runs.values()
  return [
    {
      title: TITLE,
      rows: bySize('review'),
      note: 'Activation includes loading the code. "Tree filled" runs from then until the first skill is drawn, opening the side bar included. '
        + 'The peaks are over the whole run, with every step of the tables below. The host also holds the built-in extensions.',
    },
    {
      title: 'The Library panel',
      rows: bySize('library'),
      note: 'In code-server and headless Chromium without a GPU. The first search meets an index that no process has built before. '
        + 'Opening and choosing include Playwright’s own round trips.',
    },
    {
      title: 'Commands, from the palette to the result',
      rows: Object.keys(COMMANDS).map((title) => ({ Command: title, ...columns((run) => run.commands[title]) })),
      note: `One run each, with Playwright’s typing and clicking. Export takes every skill; import takes as many, up to ${IMPORTED}.`,
    },
    {
      title: 'The extension host: longest block (its CPU time), and peak memory',
      rows: [...steps.keys()].map((step) => ({
        'Step': step, 'Without Skill Desk': describeLoad(baseline.get(step)), ...columns((run) => describeLoad(run.steps.get(step))),
      })),
      note: 'The whole host, built-in extensions included, in the order of the run. A block under 10 ms reads as 0.',
    },
  ]
})
