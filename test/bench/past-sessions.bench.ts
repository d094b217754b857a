import { megabytes, ms, timeOnce, withCorpus } from '../support/bench.ts'
import { cliJson } from '../support/cli.ts'
import { corpusQueries, corpusSkills } from '../support/corpus.ts'
import { createHome } from '../support/home.ts'
import { metered } from '../support/meter.ts'
import { writeSessionLog } from '../support/session-logs.ts'

async function timeLearn(sessions: number) {
  const home = metered(createHome())
  const [prompts, texts] = [corpusQueries().map(({ query }) => query), corpusSkills().map(({ text }) => text)]
  let bytes = 0
  for (let session = 0; session < sessions; session++) {
    const turns = [0, 1, 2, 3].map((turn) => {
      const prompt = prompts[(session * 7 + turn * 131) % prompts.length]
      const commands = Array.from({ length: 8 }, (_, step) => `tool-${step} ${prompt.split(' ').slice(step, step + 3).join(' ')}`)
      return { prompt, commands, output: texts[(session + turn) % texts.length].slice(0, 2000) }
    })
    bytes += writeSessionLog(home, turns).bytes.length
  }
  const time = await timeOnce(() => cliJson(home, ['learn']))
  return { sessions, 'logs': megabytes(bytes), 'skill-desk learn': ms(time), 'peak memory': megabytes(home.usage().peakBytes) }
}

export default withCorpus('Past sessions', async () => [
  { title: 'Past sessions of four turns and 32 tool calls', rows: [await timeLearn(10), await timeLearn(1000)] },
])
