import assert from 'node:assert/strict'
import { injectionIn, injectionText, namesIn } from '../../../core/features/offering/injection/text.ts'

const skill = (name: string, body = 'Do it.') => ({ content: `<skill_content name="${name}">\n<skill_resources>\n</skill_resources>\n${body}\n</skill_content>` })
const inPrompt = (section: string) => `You are an agent.\n\n${section}\n\nThe folder is /project.`

describe('the chosen skills in a system prompt', () => {
  it('are found again byte for byte, whatever a skill quotes', () => {
    const section = injectionText([skill('quoting', injectionText([skill('inner')]).replaceAll('<', '&lt;')), skill('tidy')])
    assert.equal(injectionIn(inPrompt(section)), section)
    assert.deepEqual(namesIn(section).given, ['quoting', 'tidy'])
  })

  it('are found in a prompt that release 0.1.0 wrote', () => {
    const skills = [skill('deploy'), skill('tidy')]
    const introduction = 'The user has chosen the following skills for this session. Follow them wherever they apply. They are given in full: do not load them again.'
    const released = [introduction, ...skills.map(({ content }) => content)].join('\n\n')
    assert.equal(injectionIn(inPrompt(released)), injectionText(skills))
  })

  it('are none in a prompt without them', () => {
    assert.equal(injectionIn(inPrompt(skill('other').content)), '')
  })
})
