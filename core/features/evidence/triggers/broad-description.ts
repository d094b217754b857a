import type { Desk } from '../../../store/desk.ts'
import { type AcceptPlan, lineOfDescription, type Risk } from '../../review/index.ts'
import type { RecentRequests } from './recent-requests.ts'

/** The risk of a description that is too broad. Each step loads more code, and most candidates stop at an early one. */
export async function findBroadDescription(
  desk: Desk,
  plan: AcceptPlan,
  requests: RecentRequests,
  cwd?: string,
): Promise<Risk[]> {
  const { text, file, root } = plan.skills[0]!
  if (requests(root.project).length === 0 || !(await import('./unrelated.ts')).mayBeBroad(plan, requests)) return []
  const [{ readSubject }, { TriggerFinder }] = await Promise.all([import('../subject/subject.ts'), import('./triggers.ts')])
  const subject = readSubject(desk, { candidateId: plan.candidate.id })
  const { risk } = (await TriggerFinder.of(desk, subject, cwd)).find(subject)
  return risk === undefined ? [] : [{ code: 'broad-description', message: risk, file, line: lineOfDescription(text) }]
}
