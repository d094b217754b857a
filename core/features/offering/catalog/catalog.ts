import type { Options } from '../../../library/options/options.ts'
import { type Hit, searchSkills } from '../../../text/ranking/search.ts'
import type { SkillIndex } from '../../../text/ranking/skill-index.ts'
import { catalogLine, type ListedSkill } from '../../../text/stock-catalog.ts'
import { estimateTokens } from '../../../text/tokens.ts'
import type { OfferedSkill } from './offer.ts'

/** What the model is told about its skills at the start of a turn. */
export interface Catalog {
  /** `whole` if all skills fit in `catalogTokens`. Otherwise `matches`: the best matches for the turn's prompt. */
  kind: 'whole' | 'matches'
  listed: ListedSkill[]
  text: string
}

const MAX_MATCHES = 5
/** The token budget for matches. With long descriptions fewer matches are listed, so a turn stays cheap. */
const MATCH_TOKENS = 600

export function fitsBudget(skills: readonly ListedSkill[], { catalogTokens }: Options): boolean {
  let tokens = 0
  return skills.every(
    ({ name, description }) => (tokens += estimateTokens(`${catalogLine(name, description)}\n`)) <= catalogTokens,
  )
}

export function hitLine({ name, description, match }: ListedSkill & Partial<Pick<Hit, 'match'>>): string {
  return catalogLine(name, description) + (match === undefined || match === 'confident' ? '' : ` [${match} match]`)
}

function reminder(introduction: string, lines: string[], { loadToolName }: Options): string {
  const guidance =
    `If the user names a skill or one clearly fits, first call \`${loadToolName}\` and follow what it returns, ` +
    'unless you already have its instructions.'
  const list = lines.length > 0 ? ['<available_skills>', ...lines, '</available_skills>', guidance] : []
  return ['<system-reminder>', introduction, ...list, '</system-reminder>'].join('\n')
}

function wholeCatalog(skills: readonly OfferedSkill[], options: Options): Catalog {
  const introduction =
    skills.length > 0
      ? 'A skill holds instructions for a task. These are all yours now, whatever was listed before:'
      : 'There are no skills to load now, whatever was listed before.'
  return { kind: 'whole', listed: [...skills], text: reminder(introduction, skills.map(hitLine), options) }
}

function matchesFor(prompt: string, index: SkillIndex<OfferedSkill>, options: Options): Catalog {
  const kept = index.skills.filter(({ origin }) => origin === 'session')
  let tokens = 0
  const hits = searchSkills(index, prompt, { ...options, maxResults: MAX_MATCHES + kept.length })
    .filter(({ skill }) => skill.origin !== 'session')
    .filter((hit, rank) => (tokens += estimateTokens(hitLine(hit))) <= MATCH_TOKENS || rank === 0)
    .slice(0, MAX_MATCHES)
  const listed = [...kept, ...hits]
  const introduction =
    `A skill holds instructions for a task. You have ${index.skills.length}, too many to list: ` +
    `call \`${options.searchToolName}\` when a task may have one.` +
    (listed.length > 0
      ? ` These ${kept.length > 0 ? 'were kept for this session or ' : ''}share words with the latest request:`
      : '')
  return { kind: 'matches', listed, text: reminder(introduction, listed.map(hitLine), options) }
}

/** Calls `indexOf` only if the skills exceed the budget. */
export async function catalogFor(
  prompt: string,
  skills: readonly OfferedSkill[],
  indexOf: () => Promise<SkillIndex<OfferedSkill>>,
  options: Options,
): Promise<Catalog> {
  return fitsBudget(skills, options) ? wholeCatalog(skills, options) : matchesFor(prompt, await indexOf(), options)
}
