import type { Options } from '../../../library/options/options.ts'
import type { ListedSkill } from '../../../text/stock-catalog.ts'
import type { CatalogKind } from './budget.ts'
import { hitLine } from './described.ts'
import { INTRODUCTION_START, nameList, REPLACES_EARLIER } from './told.ts'

/** The parts of one catalog message. Each may be empty. */
export interface CatalogParts {
  introduction: string | undefined
  described: ListedSkill[]
  named: string[]
  removed: string[]
  /** Skills whose instructions a compaction took away. */
  lost: string[]
}

const SAMPLED_SKILLS = 200
/** A language is worth searching in if this share of the skills is written in it. */
const COMMON_LANGUAGE = 0.05

function languageOf({ description }: ListedSkill): string | undefined {
  if (/\p{sc=Hiragana}|\p{sc=Katakana}/u.test(description)) return 'Japanese'
  if (/\p{sc=Hangul}/u.test(description)) return 'Korean'
  if (/^.{0,30}\p{sc=Han}/u.test(description)) return 'Chinese'
  return /\b(?:the|and|for|to|with|use|when|of|from)\b/i.test(description) ? 'English' : undefined
}

/** Only Chinese and English are translated, so the model must translate a prompt in any other language itself. */
function searchLanguages(skills: readonly ListedSkill[]): string {
  const step = Math.ceil(skills.length / SAMPLED_SKILLS)
  const sample = skills.filter((_, at) => at % step === 0).map(languageOf)
  const common = ['English', 'Chinese', 'Japanese', 'Korean'].filter(
    (language) => sample.filter((each) => each === language).length >= COMMON_LANGUAGE * sample.length,
  )
  return common.join(' or ') || 'the language of the names'
}

export function introductionFor(kind: CatalogKind, skills: readonly ListedSkill[], { searchToolName }: Options): string {
  if (skills.length === 0) return `There are no skills to load now, ${REPLACES_EARLIER}.`
  if (kind === 'whole') return `${INTRODUCTION_START} These are all yours now, ${REPLACES_EARLIER}:`
  const search = `Search in ${searchLanguages(skills)}, whatever language the user writes.`
  return kind === 'names'
    ? `${INTRODUCTION_START} All of yours are named here; \`${searchToolName}\` gives their descriptions. ${search}`
    : `${INTRODUCTION_START} You have too many to list: call \`${searchToolName}\` when a task may have one. ${search}`
}

/** The message, or an empty string if there is nothing to say. */
export function catalogText(kind: CatalogKind, parts: CatalogParts, { loadToolName }: Options): string {
  const { introduction, described, named, removed, lost } = parts
  const section = (items: readonly unknown[], ...lines: string[]): string[] => (items.length > 0 ? lines : [])
  const lines = [
    ...(introduction === undefined ? [] : [introduction]),
    ...section(kind === 'whole' ? [] : described, 'These skills may fit the request:'),
    ...section(described, '<available_skills>', ...described.map(hitLine), '</available_skills>'),
    ...section(named, kind === 'names' ? 'Skills by name:' : 'More skills, the likeliest first:', nameList('skill_names', named)),
    ...section(
      [...described, ...named],
      `If the user names a skill or one clearly fits, first call \`${loadToolName}\` and follow what it returns, ` +
        'unless you already have its instructions.',
    ),
    ...section(removed, 'These skills can no longer be loaded:', nameList('removed_skills', removed)),
    ...section(
      lost,
      `You had loaded these skills, but their instructions were cut from the conversation. If you still need one, call \`${loadToolName}\` again:`,
      nameList('previously_loaded_skills', lost),
    ),
  ]
  return section(lines, '<system-reminder>', ...lines, '</system-reminder>').join('\n')
}
