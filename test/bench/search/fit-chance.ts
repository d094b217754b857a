// node fit-chance.ts [<folder of further checkouts>]: prints the weights for `FIT` in core/text/ranking/chance.ts.
import type { Clues } from '../../../core/text/ranking/chance.ts'
import { rank } from '../../../core/text/ranking/rank.ts'
import { examine } from '../../../core/text/ranking/search.ts'
import { buildIndex, type SkillIndex } from '../../../core/text/ranking/skill-index.ts'
import { isSmallTalk } from '../../../core/text/ranking/small-talk.ts'
import { librariesFor, promptLines, promptSets } from '../../support/prompt-sets.ts'

const SIZES = [30, 200, 1000]
const HITS = 5
/** People type short requests more often than the authors of skills do. */
const SHORT_CHARS = 40
const SHORT_WEIGHT = 2
/** Each prompt that no skill is for weighs as much as this share of the authors' prompts, however many those are. */
const UNANSWERABLE_SHARE = 0.008

const sets = promptSets('tuning', process.argv[2])
const unanswerable = [...sets.smallTalk, ...promptLines('tuning', 'no-skill-fits')].filter((prompt) => !isSmallTalk(prompt))
const samples: { clues: Clues; isRight: boolean; weight: number }[] = []

function observe(index: SkillIndex, prompt: string, right: object | undefined, weight: number): void {
  for (const { clues, position } of examine(index, rank(index, prompt, HITS), HITS)) samples.push({ clues, isRight: index.skills[position] === right, weight })
}

for (const size of SIZES) {
  const libraries = librariesFor([...sets.authors, ...sets.chineseForEnglish, ...sets.englishForChinese, ...sets.shortRequests], sets.pool, size)
  for (const { skills, prompts } of libraries) {
    const index = buildIndex(skills)
    for (const { prompt, skill } of prompts) observe(index, prompt, skill, prompt.length < SHORT_CHARS ? SHORT_WEIGHT : 1)
    for (const prompt of unanswerable) observe(index, prompt, undefined, UNANSWERABLE_SHARE * sets.authors.length / libraries.length)
    // Real work that the library has no skill for. In a large library some other skill often fits, so those are left out.
    const repos = new Set(skills.map(({ id }) => id.split(':')[0]))
    const elsewhere = size < 1000 ? sets.authors.filter(({ skill }, at) => at % 10 === 0 && !skills.includes(skill) && (size > 30 || !repos.has(skill.id.split(':')[0]))) : []
    for (const { prompt } of elsewhere) observe(index, prompt, undefined, 3 / libraries.length)
  }
}

// Newton's method, one weight at a time.
const names = Object.keys(samples[0]!.clues) as (keyof Clues)[]
const fit = Object.fromEntries(names.map((name) => [name, 0])) as Clues
const columns = names.map((name) => Float64Array.from(samples, ({ clues }) => clues[name]))
const logOdds = new Float64Array(samples.length)
for (let round = 0; round < 400; round++) {
  names.forEach((name, column) => {
    const values = columns[column]!
    let [slope, curve] = [-fit[name], 1]
    for (let at = 0; at < samples.length; at++) {
      const { isRight, weight } = samples[at]!
      const chance = 1 / (1 + Math.exp(-logOdds[at]!))
      slope += weight * values[at]! * (Number(isRight) - chance)
      curve += weight * values[at]! ** 2 * chance * (1 - chance)
    }
    fit[name] += slope / curve
    for (let at = 0; at < samples.length; at++) logOdds[at]! += (values[at]! * slope) / curve
  })
}
console.log(JSON.stringify(fit, (_, value) => (typeof value === 'number' ? Number(value.toFixed(2)) : value)))
