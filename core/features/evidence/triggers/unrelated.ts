// Decides whether the requests that list a skill are much unrelated work.
import { parseSkill } from '../../../text/front-matter/skill-file.ts'
import { evenWeights, groupSimilar } from '../../../text/grouping.ts'
import { termIds } from '../../../text/ranking/terms.ts'
import type { AcceptPlan } from '../../review/index.ts'
import type { Subject } from '../subject/subject.ts'
import type { RecentRequests } from './recent-requests.ts'

const BROAD_SHARE = 0.2
const FEWEST_BROAD_KINDS = 3
const SAME_KIND = 0.3

/** The requests that have no word of the skill's name, and that it was not drafted from. */
export function unrelatedTo({ name, candidate }: Pick<Subject, 'name' | 'candidate'>, requests: string[]): string[] {
  const named = new Set(termIds(name))
  const sources = new Set(candidate?.evidence.map(({ task }) => task))
  return requests.filter((request) => !sources.has(request) && !termIds(request).some((term) => named.has(term)))
}

/** Many requests of one kind are only a task that the person does often. */
export function isMuch(unrelated: string[], all: string[]): boolean {
  if (unrelated.length < Math.max(FEWEST_BROAD_KINDS, BROAD_SHARE * all.length)) return false
  return groupSimilar(unrelated, (request) => new Map(evenWeights(termIds(request))), SAME_KIND).length >= FEWEST_BROAD_KINDS
}

/** A quick test that needs no index. A description can be too broad only if enough unrelated requests share a word with it. */
export function mayBeBroad({ candidate, skills: [first] }: AcceptPlan, requests: RecentRequests): boolean {
  const { name, text, root } = first!
  const recent = requests(root.project)
  const parsed = parseSkill(text)
  if (!parsed.loads || candidate.settled || candidate.proposals.length > 1) return false
  const described = new Set(termIds(parsed.fields.description))
  const sharingAWord = recent.filter((request) => termIds(request).some((term) => described.has(term)))
  return isMuch(unrelatedTo({ name, candidate }, sharingAWord), recent)
}
