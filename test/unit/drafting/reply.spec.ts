import assert from 'node:assert/strict'
import { BadReply, readReply, type ReplyRules } from '../../../core/features/learning/reply.ts'
import { EXAMPLE_TOOL } from '../../../core/features/tool-skills/drafted-tool.ts'
import { skillText } from '../../support/home.ts'

const FENCE = '```'
const SKILL = skillText('sum-csv', { body: `Run:\n\n${FENCE}sh\nawk -f sum.awk\n${FENCE}\n\nIt prints:\n\n${FENCE}\n42\n${FENCE}` })
const OTHER = skillText('plot-csv')

async function written(reply: string, rules?: ReplyRules) {
  const read = await readReply(reply, rules)
  assert.equal(read.type, 'written')
  return read
}

describe('reading a drafting reply', () => {
  const WRAPPINGS: [string, string][] = [
    ['nothing', SKILL],
    ['a code fence as long as those inside it', `${FENCE}markdown\n${SKILL}${FENCE}`],
    ['a longer code fence', `${FENCE}\`md\n${SKILL}${FENCE}\`\n`],
    ['a fence of tildes', `~~~\n${SKILL}~~~`],
    ['a fence that is never closed', `${FENCE}markdown\n${SKILL}`],
    ['a fence around the front matter alone', `${FENCE}yaml\n${SKILL.replace('\n---\n', `\n---\n${FENCE}\n`)}`],
    ['a sentence before', `Here is the skill:\n\n${SKILL}`],
    ['a sentence that mentions skipping', `I would not SKIP: this one is good.\n\n${SKILL}`],
    ['a sentence and a rule before', `Sure.\n\n---\n\n${SKILL}`],
    ['a rule before the reason', `---\nREASON: It recurs.\n${SKILL}`],
    ['sentences around a fence', `Here it is:\n${FENCE}markdown\n${SKILL}${FENCE}\nLet me know what you think.`],
    ['a fence around the reason too', `${FENCE}\nREASON: It recurs.\n${SKILL}${FENCE}`],
    ['a think block', `<think>\nSKIP: no.\n${OTHER}</think>\n${SKILL}`],
    ['a think block without its opening tag', `Hm, maybe:\n${OTHER}\n</think>\n\n${SKILL}`],
    ['Windows line ends and a byte-order mark', `\uFEFF${SKILL.replaceAll('\n', '\r\n')}`],
    ['no opening fence line', SKILL.slice(4)],
    ['an indent on every line', SKILL.replace(/^(?=.)/gm, '    ')],
  ]
  for (const [wrapping, reply] of WRAPPINGS) {
    it(`finds the skill with ${wrapping}`, async () => assert.equal((await written(reply)).skills[0].text, SKILL))
  }

  for (const body of ['Strip <think> and </think> tags.', 'SKIP: is what the runner prints.', 'One\n\n---\n\nnote: two', '<<<<<<< FIND\nEDIT: x']) {
    it(`leaves ${JSON.stringify(body)} in a skill’s body alone`, async () => {
      assert.equal((await written(skillText('demo', { body }))).skills[0].body, body)
    })
  }

  const REPAIRS = [
    ['name: tidy-logs\ndescription: Tidy logs: rotate and zip', 'tidy-logs', 'Tidy logs: rotate and zip'],
    ['name: post\ndescription: Post results to #ops nightly', 'post', 'Post results to #ops nightly'],
    ['name: Sum CSV Files\ndescription: Sums.', 'sum-csv-files', 'Sums.'],
    ['description: 汇总周报。\nname: weekly_report', 'weekly-report', '汇总周报。'],
  ]
  for (const [yaml, name, description] of REPAIRS) {
    it(`repairs ${JSON.stringify(yaml)}`, async () => {
      const [skill] = (await written(`---\n${yaml}\n---\nSteps.`)).skills
      assert.deepEqual([skill.name, skill.description], [name, description])
    })
  }

  const VERDICTS: [string, object][] = [
    ['SKIP: a one-off', { type: 'skip', reason: 'a one-off' }],
    ['**SKIP:** a one-off', { type: 'skip', reason: 'a one-off' }],
    ['`SKIP: a one-off`', { type: 'skip', reason: 'a one-off' }],
    [`${FENCE}\nSkip：一次性任务\n${FENCE}`, { type: 'skip', reason: '一次性任务' }],
    ['<think>Hm.</think>I looked at it.\n\nSKIP - a one-off', { type: 'skip', reason: 'a one-off' }],
    ['SKIP', { type: 'skip', reason: '' }],
    ['SAME: `sum-csv`\nREASON: Same task.', { type: 'same', name: 'sum-csv', reason: 'Same task.' }],
    ['PROMOTE: sum-csv@2\nCONFIDENCE: 0.9\nREASON: Needed.', { type: 'promote', name: 'sum-csv@2', confidence: 0.9, reason: 'Needed.' }],
    ['**PROMOTE:** sum-csv\n**CONFIDENCE:** 85%', { type: 'promote', name: 'sum-csv', confidence: 0.85, reason: '' }],
    ['PROMOTE: sum-csv\nCONFIDENCE: high', { type: 'promote', name: 'sum-csv', confidence: undefined, reason: '' }],
  ]
  for (const [reply, verdict] of VERDICTS) it(`reads ${JSON.stringify(reply)}`, async () => assert.deepEqual(await readReply(reply), verdict))

  it('takes the reason and the parent from the lines before the skill', async () => {
    const { reason, derivedFrom } = await written(`DERIVED-FROM: plot-csv\nREASON: It recurs.\n\n${SKILL}`)
    assert.deepEqual([reason, derivedFrom], ['It recurs.', 'plot-csv'])
    assert.equal((await written(`Here is the skill:\n${SKILL}`)).reason, '')
  })

  const BAD: [string, string, RegExp][] = [
    ['prose', 'That was a nice turn.', /neither/],
    ['reasoning that never ends', `<think>${SKILL}`, /neither/],
    ['no description', '---\nname: demo\n---\nSteps.', /description/],
    ['no body', '---\nname: demo\ndescription: Demo.\n---\n', /no instructions/],
    ['front matter that is code', '---js\nname: (() => process.exit(9))()\n---\nSteps.', /not load/],
    ['a tool that does not parse', `${SKILL}=== plugin.js ===\nreturn {`, /plugin\.js/],
  ]
  for (const [title, reply, fault] of BAD) {
    it(`says what is wrong with ${title}`, () => assert.rejects(readReply(reply), (error) => error instanceof BadReply && fault.test(error.message)))
  }

  it('parts a tool from its skill', async () => {
    const [skill] = (await written(`${SKILL}\n=== plugin.js ===\n${FENCE}js\n${EXAMPLE_TOOL}${FENCE}`)).skills
    assert.deepEqual([skill.text, skill.code], [SKILL, EXAMPLE_TOOL])
  })

  const SEVERAL = [
    `REASON: Two tasks.\n=== SKILL.md ===\n${SKILL}\n=== SKILL.md ===\n${OTHER}`,
    `${SKILL}\n${OTHER}`,
    `First:\n${FENCE}markdown\n${SKILL}${FENCE}\n\nSecond:\n${FENCE}markdown\n${OTHER}${FENCE}`,
  ]
  SEVERAL.forEach((reply, index) => it(`reads several skills, form ${index + 1}`, async () => {
    assert.deepEqual((await written(reply, { several: true })).skills.map(({ text }) => text), [SKILL, OTHER])
  }))

  describe('an edit', () => {
    const editable = new Map([['sum-csv', SKILL]])
    const edit = (find: string, end = '>>>>>>> END') => `REASON: Faster.\nEDIT: sum-csv\n<<<<<<< FIND\n${find}\n=======\nmawk -f $& sum.awk\n${end}\n`

    it('changes only the lines that it finds', async () => {
      assert.equal((await written(edit('awk -f sum.awk'), { editable })).skills[0].text, SKILL.split('awk -f sum.awk').join('mawk -f $& sum.awk'))
    })
    for (const [title, reply] of [['are absent', edit('sed')], ['occur twice', edit(FENCE)], ['have no end', edit('Run:', '')]]) {
      it(`is refused where its lines ${title}`, () => assert.rejects(readReply(reply!, { editable }), BadReply))
    }
    it('is refused for a skill that was not shown', () => assert.rejects(readReply(edit('Run:')), /shown in full/))
  })
})
