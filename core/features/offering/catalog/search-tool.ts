import * as z from 'zod/mini'
import type { Options } from '../../../library/options/options.ts'
import { searchSkills } from '../../../text/ranking/search.ts'
import type { SkillIndex } from '../../../text/ranking/skill-index.ts'
import { catalogDescription } from '../../../text/stock-catalog.ts'
import { hitLine } from './described.ts'
import type { OfferedSkill } from './offer.ts'
import { jsonSchemaOf, type ToolSchema } from './tool-schema.ts'

const PAGE_SIZE = 25
const MAX_LIMIT = 50

export const SearchArguments = z.strictObject(
  {
    query: z.optional(z.string('must be a string')).check(z.describe('Omit to list all.')),
    limit: z.optional(z.int('must be a whole number from 1').check(z.gte(1))),
    offset: z.optional(z.int('must be a whole number from 0').check(z.gte(0))),
  },
  'the arguments are query, limit and offset',
)

export const SearchResult = z.object({
  /** How many skills there are to search. */
  total: z.int(),
  skills: z.array(
    z.object({
      name: z.string(),
      description: z.string(),
      match: z.optional(z.enum(['confident', 'approximate', 'weak'])),
    }),
  ),
  nextOffset: z.optional(z.int()),
})
export type SearchResult = z.infer<typeof SearchResult>

export function searchToolSchema({ searchToolName }: Options): ToolSchema {
  const description =
    'Find skills (saved instructions) before a task that may have one. ' +
    'Give keywords in both languages, Chinese and English, in one query: "周报 weekly report".'
  return { name: searchToolName, description, parameters: jsonSchemaOf(SearchArguments) }
}

export async function runSearch(
  { query = '', limit, offset = 0 }: z.infer<typeof SearchArguments>,
  skills: readonly OfferedSkill[],
  indexOf: () => Promise<SkillIndex<OfferedSkill>>,
  options: Options,
): Promise<SearchResult> {
  const isListing = query.trim() === ''
  const end = offset + (limit === undefined ? (isListing ? PAGE_SIZE : options.maxResults) : Math.min(limit, MAX_LIMIT))
  const found = isListing ? skills : searchSkills(await indexOf(), query, { ...options, maxResults: end })
  return {
    total: skills.length,
    skills: found.slice(offset, end).map((entry) => ({
      name: entry.name,
      description: catalogDescription(entry.description),
      ...('match' in entry && { match: entry.match }),
    })),
    ...(found.length > end && { nextOffset: end }),
  }
}

export function renderSearch({ total, skills, nextOffset }: SearchResult, { searchToolName, loadToolName }: Options): string {
  if (total === 0) return 'There are no skills.'
  if (skills.length === 0) {
    return (
      `Nothing found among ${total} skills. Try other words, in Chinese and English, ` +
      `or call \`${searchToolName}\` without a query to list them.`
    )
  }
  const isListing = skills[0]!.match === undefined
  const isDoubtful = !isListing && skills.every(({ match }) => match !== 'confident')
  return [
    isListing ? `${skills.length} of ${total} skills, by name:` : `The best matches among ${total} skills:`,
    ...skills.map(hitLine),
    ...(isDoubtful ? ['None is a confident match. If none fits, try other words or go on without a skill.'] : []),
    ...(nextOffset === undefined ? [] : [`For the next page, call again with offset ${nextOffset}.`]),
    `Read one with \`${loadToolName}\` before you follow it.`,
  ].join('\n')
}
