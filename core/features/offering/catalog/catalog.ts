import type { Options } from '../../../library/options/options.ts'
import type { LibraryIndex } from '../../../library/search/experience.ts'
import { isSmallTalk } from '../../../text/ranking/small-talk.ts'
import { estimateTokens } from '../../../text/tokens.ts'
import { type CatalogKind, catalogKindFor, takeWithin, tokensForMatches } from './budget.ts'
import { hitLine } from './described.ts'
import { matchesFor } from './matches.ts'
import type { OfferedSkill } from './offer.ts'
import { isDescribed, type Told, toldIn } from './told.ts'
import { type CatalogParts, catalogText, introductionFor } from './wording.ts'

/** What the model is told about its skills at one step. */
export interface Catalog extends CatalogParts {
  kind: CatalogKind
  /** Empty if the conversation has it all already. */
  text: string
}

/** What came before the prompt. */
export interface Conversation {
  /** The catalog messages that the model still sees, oldest first. */
  catalogs: string[]
  /** The skills that it loaded and no longer sees. */
  lost: string[]
  /** If the prompt is a follow-up, the texts that say what it continues. */
  continued: string[]
}

type Lists = Pick<CatalogParts, 'described' | 'named'>

const NEW_CONVERSATION: Conversation = { catalogs: [], lost: [], continued: [] }
/** Few names cost less, so this says how many skills are worth ranking. */
const FEWEST_NAME_TOKENS = 4
const MIN_RANKED = 8
/** The most used skills come after this many of the prompt's best names. */
const BEFORE_MOST_USED = 20

/** A whole catalog is sent again if anything in it has changed. */
function wholeParts(skills: readonly OfferedSkill[], told: Told, introduction: string): Omit<CatalogParts, 'lost'> {
  const isKnown = told.names.size === skills.length && skills.every((skill) => isDescribed(skill, told))
  return { introduction: isKnown ? undefined : introduction, described: isKnown ? [] : [...skills], named: [], removed: [] }
}

/** What a conversation that knows nothing yet would get for the prompt. */
function listsFor(
  kind: CatalogKind,
  index: LibraryIndex<OfferedSkill>,
  prompt: string,
  { continued }: Conversation,
  options: Options,
): Lists {
  const tokens = kind === 'names' ? 0 : tokensForMatches(options)
  const count = Math.max(MIN_RANKED, Math.ceil(tokens / FEWEST_NAME_TOKENS))
  const matches = matchesFor(index, prompt, continued, count, options)
  const kept = index.skills.filter(({ origin }) => origin === 'session')
  const hits = matches.described.filter(({ skill }) => skill.origin !== 'session')
  const described = [...kept, ...hits]
  if (kind === 'names') return { described, named: index.skills.map(({ name }) => name) }

  const mostUsed = (index.mostUsed ?? []).map(({ name }) => name)
  // A task that nothing fits may be in a language that search cannot read. A sample shows the model what there is to search for.
  const step = Math.ceil(index.skills.length / count)
  const sample =
    hits.length > 0 || isSmallTalk(prompt) ? [] : index.skills.filter((_, at) => at % step === 0).map(({ name }) => name)
  const names = new Set([...matches.likely.toSpliced(BEFORE_MOST_USED, 0, ...mostUsed), ...sample])
  for (const { name } of described) names.delete(name)
  const spent = estimateTokens(hits.map(hitLine).join('\n'))
  return { described, named: takeWithin(names, tokens - spent, (name) => `${name},`) }
}

/** The catalog for a prompt, without what the conversation has already. Calls `indexOf` only if the skills exceed the budget. */
export async function catalogFor(
  prompt: string,
  skills: readonly OfferedSkill[],
  indexOf: () => Promise<LibraryIndex<OfferedSkill>>,
  options: Options,
  conversation = NEW_CONVERSATION,
): Promise<Catalog> {
  const kind = catalogKindFor(skills, options)
  const told = toldIn(conversation.catalogs)
  const offered = new Set(skills.map(({ name }) => name))
  const lost = conversation.lost.filter((name) => offered.has(name) && !told.reminded.has(name))
  const introduction = introductionFor(kind, skills, options)
  const finish = (parts: CatalogParts): Catalog => ({ ...parts, kind, text: catalogText(kind, parts, options) })
  if (kind === 'whole') return finish({ ...wholeParts(skills, told, introduction), lost })

  const lists = listsFor(kind, await indexOf(), prompt, conversation, options)
  const described = lists.described.filter((skill) => !isDescribed(skill, told))
  return finish({
    introduction: introduction === told.introduction ? undefined : introduction,
    described,
    named: lists.named.filter((name) => !told.names.has(name) && !described.some((skill) => skill.name === name)),
    removed: [...told.names].filter((name) => !offered.has(name)),
    lost,
  })
}
