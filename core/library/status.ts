// Decides a skill's status, for every list, filter and report.
import { DAY_MS, UNUSED_AFTER_DAYS } from '../base/limits.ts'
import { isUnchecked } from '../text/front-matter/codes.ts'
import type { Usage } from './activity/uses.ts'
import type { SkillRecord } from './skills/records.ts'
import type { Library } from './skills/scan.ts'
import type { Skill } from './skills/skill.ts'

/** Most urgent first. */
export const STATUSES = [
  'broken',
  'unchecked',
  'unreviewed',
  'unapproved',
  'suspect',
  'hidden',
  'disabled',
  'injected',
  'pinned',
  'tool',
] as const
export type Status = (typeof STATUSES)[number]

export interface StatusFacts {
  library: Pick<Library, 'hiddenBy'>
  record?: SkillRecord | undefined
  /** Present for a skill that carries code. */
  tool?: { needsApproval: boolean } | undefined
  isInjected?: boolean
  isSuspect?: boolean
}

/** Every status that applies to the skill, most urgent first. */
export function statusesOf(
  { path, error }: Skill,
  { library, record, tool, isInjected = false, isSuspect = false }: StatusFacts,
): Status[] {
  const applies: Record<Status, boolean> = {
    broken: error !== undefined && !isUnchecked(error),
    unchecked: isUnchecked(error),
    unreviewed: record?.unreviewedSince !== undefined,
    unapproved: tool?.needsApproval === true,
    suspect: isSuspect,
    hidden: library.hiddenBy.has(path),
    disabled: record?.disabledFrom !== undefined,
    injected: isInjected,
    pinned: record?.pinned === true,
    tool: tool !== undefined,
  }
  return STATUSES.filter((status) => applies[status])
}

/** Whether a skill with this status is kept from the agent. */
export function keepsFromAgent(status: Status): boolean {
  return status === 'broken' || status === 'hidden' || status === 'disabled'
}

/** A skill is unused if it is not pinned, and was neither used nor changed for `UNUSED_AFTER_DAYS`. */
export function isUnused({ modifiedAt }: Skill, record: SkillRecord | undefined, usage: Usage | undefined): boolean {
  const lastUsedAt = usage ? Date.parse(usage.last.at) : 0
  return !record?.pinned && Math.max(modifiedAt, lastUsedAt) < Date.now() - UNUSED_AFTER_DAYS * DAY_MS
}
