import { prepareTurn } from '../../core/features/learning/prepare-turn.ts'
import { taskSkill } from '../fixtures/task-skills.ts'
import { LIBRARY_SIZES, measure, megabytes, ms, timeOnce, withCorpus } from '../support/bench.ts'
import { corpusSkills, writeCorpusSkills } from '../support/corpus.ts'
import { DraftingDesk, rawTurn } from '../unit/drafting/desk.ts'
import { readTurns } from '../../core/library/sessions/turn.ts'

const OUTPUT_CHARS = 4000
/** The corpus is in order of repository. With this step a short turn has the same mix of languages as a long one. */
const STRIDE = 101

function eventsOf(steps: number, texts: string[]) {
  return [
    { type: 'turn/start', data: { turn: 1 } },
    ...Array.from({ length: steps }, (_, step) => [
      { type: 'tool/call', data: { callId: `${step}`, name: 'bash', arguments: JSON.stringify({ command: `cat notes/${step}.md` }) } },
      { type: 'tool/result', data: { message: { role: 'tool', toolCallId: `${step}`, content: [{ type: 'text', text: texts[(step * STRIDE) % texts.length] }] } } },
    ]).flat(),
  ]
}

async function byTurnLength() {
  const texts = corpusSkills().filter(({ text }) => text.length >= OUTPUT_CHARS).map(({ text }) => text.slice(0, OUTPUT_CHARS))
  const rows = []
  for (const steps of [10, 100, 1000, 10_000]) {
    const events = eventsOf(steps, texts)
    const prepare = async () => prepareTurn(rawTurn({ steps: (await readTurns({ header: {}, events })).turns[0]!.steps }), [])
    const { median } = await measure(prepare, { runs: 5 })
    globalThis.gc?.()
    const before = process.memoryUsage().heapUsed
    const saved = await prepare()
    const grown = process.memoryUsage().heapUsed - before
    rows.push({ steps, 'read, mask and cut': ms(median), 'heap growth': megabytes(grown), 'characters saved': JSON.stringify(saved).length })
  }
  return { title: 'Drafting by length of turn', rows, note: `Each step's output is ${OUTPUT_CHARS} characters of a real skill.` }
}

async function byLibrarySize() {
  const rows = []
  for (const skills of LIBRARY_SIZES) {
    const desk = new DraftingDesk()
    writeCorpusSkills(desk.home.userRoot, skills)
    const draft = () => desk.draft([taskSkill('rotate-logs'), 'SKIP: covered'], { request: 'Rotate the nginx logs' })
    const first = await timeOnce(draft)
    const { median } = await measure(draft, { runs: 5 })
    const { system, user } = desk.prompts[0]!
    rows.push({ skills, 'first draft, no index yet': ms(first), 'later drafts': ms(median), 'request, characters': system.length + user.length })
  }
  return { title: 'Drafting by size of library', rows, note: 'From the finished turn to the filed candidate, without the model’s time.' }
}

export default withCorpus('Drafting', async () => [await byTurnLength(), await byLibrarySize()])
