const INTRODUCTION =
  'The user has chosen the following skills for this session. Follow them wherever they apply. ' +
  'They are given in full: do not load them again.'
const ENDING = 'That is the end of the chosen skills.'
const CLOSING_TAG = '</skill_content>'
const SKILL_NAME = /^<skill_content name="([^"\n]+)">\n<skill_resources>$/gm
const WITHDRAWN_NAME = /^The user has turned off the skill "([^"\n]+)/gm

/** The text that the model gets for these skills. It depends on nothing else, so the provider's prompt cache stays valid. */
export function injectionText(skills: readonly { content: string }[]): string {
  return skills.length === 0 ? '' : [INTRODUCTION, ...skills.map(({ content }) => content), ENDING].join('\n\n')
}

/** A sent message cannot be removed, so this text tells the model which skills were turned off or replaced. */
export function changeText(added: readonly { content: string }[], removed: string[], replaced: string[]): string {
  const notices = [
    ...removed.map((name) => `The user has turned off the skill "${name}". Stop following its earlier instructions.`),
    ...replaced.map((name) => `The skill "${name}" has changed. Its text below replaces the earlier one.`),
  ]
  return [notices.join('\n'), injectionText(added)].filter(Boolean).join('\n\n')
}

/** The part of a system prompt that `injectionText` wrote. In a session that release 0.1.0 stored, that part has no ending. */
export function injectionIn(prompt: string): string {
  const start = prompt.indexOf(INTRODUCTION)
  if (start < 0) return ''
  const rest = prompt.slice(start)
  const end = rest.includes(ENDING) ? rest.lastIndexOf(ENDING) : rest.lastIndexOf(CLOSING_TAG) + CLOSING_TAG.length
  return `${rest.slice(0, end).trimEnd()}\n\n${ENDING}`
}

/** The names of the skills that an injection text gives, and the names that it withdraws. */
export function namesIn(text: string): { given: string[]; withdrawn: string[] } {
  const matching = (part: string, pattern: RegExp): string[] => Array.from(part.matchAll(pattern), ([, name]) => name!)
  return { given: matching(text, SKILL_NAME), withdrawn: matching(text.split(INTRODUCTION, 1)[0]!, WITHDRAWN_NAME) }
}
