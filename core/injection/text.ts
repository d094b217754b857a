/** Also marks a system prompt that holds our section. */
export const INJECTION_HEADING = 'The user has chosen the following skills for this session.'

/** What the model gets for these skills. It depends on nothing else, so that the provider's prompt cache holds. */
export function injectionText(skills: readonly { content: string }[]): string {
  if (skills.length === 0) return ''
  const introduction = `${INJECTION_HEADING} Follow them wherever they apply. They are given in full: do not load them again.`
  return [introduction, ...skills.map(({ content }) => content)].join('\n\n')
}

/** A message cannot be taken back, so the model is told what no longer holds. */
export function withdrawalNotice(removed: string[], replaced: string[]): string {
  return [
    ...removed.map((name) => `The user has turned off the skill "${name}". Stop following its earlier instructions.`),
    ...replaced.map((name) => `The skill "${name}" has changed. Its text below replaces the earlier one.`),
  ].join('\n')
}
