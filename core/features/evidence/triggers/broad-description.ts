import type { Desk } from '../../../store/desk.ts'
import { parseSkill } from '../../../text/front-matter/skill-file.ts'
import { type AcceptPlan, lineOfDescription, type Risk } from '../../review/index.ts'
import type { RecentRequests } from './recent-requests.ts'

/** The risk of a description that is too broad. Each step loads more code, and most candidates stop at an early one. */
export async function findBroadDescription(
  desk: Desk,
  { candidate, skills: [first] }: AcceptPlan,
  requests: RecentRequests,
  cwd?: string,
): Promise<Risk[]> {
  const { name, text, file, root } = first!
  const recent = requests(root.project)
  const parsed = parseSkill(text)
  if (recent.length === 0 || candidate.settled || !parsed.loads || candidate.proposals.length > 1) return []
  if (!(await import('./unrelated.ts')).mayBeBroad({ name, candidate }, parsed.fields.description, recent)) return []
  const [{ readSubject }, { TriggerFinder }] = await Promise.all([import('../subject/subject.ts'), import('./triggers.ts')])
  const subject = readSubject(desk, { candidateId: candidate.id })
  const { risk } = (await TriggerFinder.of(desk, subject, cwd)).find(subject)
  return risk === undefined ? [] : [{ code: 'broad-description', message: risk, file, line: lineOfDescription(text) }]
}
