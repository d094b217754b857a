// What the path of a SKILL.md says about it: whether it is an example, a backup, a translation or a mirror for one agent.

/** Inside a skill, these folders hold its material. A SKILL.md there is a sample or a test case. */
const MATERIAL = /^(?:assets?|evals?|examples?|samples?|references?|resources?|scripts|templates?|docs?)$/i
const TEST_DATA = /^[._]*(?:tests?|e2e|(?:test[-_]?)?fixtures?|test[-_]?data|snapshots|mocks)_*$/i
const TEMPLATE = /^[._]*(?:templates?|skill[-_]template|template[-_]skill|skeleton)$/i
const OLD_COPIES = /^[._]*(?:backups?|bak|old|archived?|deprecated|trash)$/i
const BACKUP_ENDING = /(?:[-._ ](?:backup|bak|old|orig|copy)[-._\d ]*| \(\d+\)|~| ?-? ?(?:副本|备份))$/i
const TRANSLATIONS = /^(?:i18n|l10n|locales?|translations?)$/i
const LANGUAGE =
  '(?:ar|cn|de|es|fr|hi|id(?=[-_])|it(?=[-_])|ja|jp|ko|kr|nl|pl|pt|ru|th|tr|tw|uk|vi|zh|zht|zhs)(?:[-_][a-z]{2,4})?'
const LANGUAGE_FOLDER = new RegExp(`^(?:(?:docs|skills)[-_.])?${LANGUAGE}$`, 'i')
const LANGUAGE_ENDING = new RegExp(`[-_.]${LANGUAGE}$`, 'i')
const BUILT = /^(?:dist|build|out|vendor|assets|examples?|samples?|docs?)$/i
/** The agents whose copy is the most likely to be the original. */
const USUAL_AGENTS = ['.agents', '.claude']
/** These sort the skills of a repository, and are no agent's folder. */
const HIDDEN_CATEGORY = /^\.(?:curated|experimental)$/

/** The Markdown files in these have a name and a description too, but are other things. */
const NOT_FOR_SKILLS =
  /^\.|^_*(?:(?:sub-?)?agents?|commands?|rules?|prompts?|instructions|chatmodes|output-styles|personas|workflows|hooks|memory|docs?|posts|blog|content|pages|plans|specs|templates?|examples?|references?|shared)$/i
const DOCUMENT_NAME = /^[A-Z][A-Z\d_.-]+(?:\.[\w-]+)?\.md$|\.(?:agent|prompt|instructions|chatmode)\.md$/

export type NotMeant = 'test' | 'template' | 'built-in'

export function isMaterial(folders: string[]): boolean {
  return folders.some((name) => MATERIAL.test(name) || TEST_DATA.test(name))
}

/** `folders` lead to the skill, and end with its own. Directly in `skills`, a folder named `test` is a skill or a category. */
export function whyNotMeant(folders: string[]): NotMeant | undefined {
  if (folders.includes('.system')) return 'built-in'
  const isOutsideSkills = (index: number): boolean => !folders.slice(0, index).includes('skills')
  if (folders.slice(0, -1).some((name, index) => TEST_DATA.test(name) && (isOutsideSkills(index) || /fixture|data/i.test(name))))
    return 'test'
  return folders.some((name, index) => TEMPLATE.test(name) && (isOutsideSkills(index) || /^[._]|skill/i.test(name)))
    ? 'template'
    : undefined
}

export function isRetired(folders: string[]): boolean {
  return folders.slice(0, -1).some((name) => OLD_COPIES.test(name))
}

export function mayHoldFlatSkill(folders: string[], fileName: string): boolean {
  if (DOCUMENT_NAME.test(fileName)) return false
  return folders.at(-1) === 'skills' || folders.length === 0 || (folders.length === 1 && !NOT_FOR_SKILLS.test(folders[0]!))
}

function agentAmong(folders: string[]): string | undefined {
  return folders.find((name) => name.startsWith('.') && !HIDDEN_CATEGORY.test(name))
}

/** 0 for a place where an original would be. The higher, the more surely the skill there is a copy. */
export function copyRank(folders: string[]): number {
  const [above, own = ''] = [folders.slice(0, -1), folders.at(-1)]
  const agent = agentAmong(above)
  const isBackup = above.some((name) => OLD_COPIES.test(name)) || BACKUP_ENDING.test(own) || own.startsWith('.')
  const isTranslation = above.some((name) => TRANSLATIONS.test(name) || LANGUAGE_FOLDER.test(name)) || LANGUAGE_ENDING.test(own)
  const asMirror = agent === undefined ? 0 : USUAL_AGENTS.includes(agent) ? USUAL_AGENTS.indexOf(agent) + 1 : 3
  return 16 * Number(isBackup) + 8 * Number(isTranslation) + 4 * Number(above.some((name) => BUILT.test(name))) + asMirror
}

/**
 * The folder name of the skill that this one would be a copy of, even under another name. An ending alone proves nothing:
 * `postgres-backup` and `search-es` are skills of their own.
 */
export function originalFolderName(folders: string[]): string | undefined {
  const [above, own = ''] = [folders.slice(0, -1), folders.at(-1)]
  if (above.some((name) => TRANSLATIONS.test(name) || LANGUAGE_FOLDER.test(name))) return own.replace(LANGUAGE_ENDING, '')
  if (agentAmong(above) !== undefined) return own
  return /^\.|\.(?:bak|orig|old|backup)$/.test(own) ? own.replace(BACKUP_ENDING, '').replace(/^\./, '') : undefined
}
