export interface ListedSkill {
  name: string
  description: string
}

/** DSH cuts a description to this many characters, the closing `...` included. */
export const CATALOG_DESCRIPTION_CHARS = 500

/** Keeps a skill's text from opening or closing the tags around it. */
export function escapeTags(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}

/** A description on one line and cut, as the catalog holds it. */
export function catalogDescription(description: string): string {
  const line = description.replace(/\s+/g, ' ').trim()
  return line.length > CATALOG_DESCRIPTION_CHARS ? `${line.slice(0, CATALOG_DESCRIPTION_CHARS - 3).toWellFormed()}...` : line
}

/** One skill's line, as stock DSH shows it to the model. */
export function catalogLine(name: string, description: string): string {
  return `- \`${name}\`: ${escapeTags(catalogDescription(description))}`
}

/** The list that stock DSH sends for these model-invocable skills, without its few sentences of guidance. */
export function stockCatalog(skills: readonly ListedSkill[]): string {
  if (skills.length === 0) return ''
  return [
    '<available_skills>',
    ...skills.map(({ name, description }) => catalogLine(name, description)),
    '</available_skills>',
  ].join('\n')
}
