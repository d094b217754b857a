import { basename } from 'node:path'
import { toLine } from '../../core/activity/activity.ts'
import { isUnchecked } from '../../core/format/codes.ts'
import type { Root } from '../../core/library/roots.ts'
import type { Skill } from '../../core/library/skill.ts'
import { type Candidate, proposalFile } from '../../core/review/candidate.ts'
import { readFoundSkill } from '../../core/search/discover.ts'
import { estimateTokens } from '../../core/tokens/estimate.ts'
import type { Model } from '../model/model.ts'
import { isInjected } from '../shell/actions.ts'
import { bodyTokensOf } from '../shell/body-tokens.ts'
import { kindLabel, sessionLabel } from '../shell/wording.ts'
import { originOf } from '../tree/shelf-rows.ts'
import { type Card, type State, STATES } from './protocol.ts'

const SUMMARY_CHARS = 140

/** A card, and what it stands for. */
export type Entry = SkillEntry | CandidateEntry
export interface SkillEntry {
  card: Card
  skill: Skill
}
export interface CandidateEntry {
  card: Card
  candidate: Candidate
  description: string
}

/** Every candidate and skill, one a step. A cost that is not yet measured is left out. */
export function* listEntries(model: Model): Generator<Entry> {
  for (const candidate of model.pending) yield candidateEntry(model, candidate)
  for (const skill of model.skills) yield { skill, card: skillCard(model, skill) }
}

function candidateEntry({ desk }: Model, candidate: Candidate): CandidateEntry {
  const proposed = candidate.proposals.flatMap((proposal) => readFoundSkill(proposalFile(desk, candidate, proposal)) ?? [])
  const description = proposed[0]?.description ?? ''
  const card: Card = {
    id: candidate.id,
    name: candidate.name,
    summary: summaryOf(description),
    section: 'pending',
    kind: kindLabel(candidate.kind),
    states: [],
    uses: 0,
    tokens: proposed.length > 0 ? estimateTokens(proposed.map(({ body }) => body).join('\n')) : undefined,
  }
  return { card, candidate, description }
}

function skillCard(model: Model, skill: Skill): Card {
  const record = model.recordOf(skill.path)
  const tool = model.tools.get(skill.path)
  const usage = model.usageOf(skill.path)
  const root = record.disabledFrom ? originOf(model, skill.path) : skill.root
  const has: Record<State, boolean> = {
    broken: skill.error !== undefined && !isUnchecked(skill.error),
    unchecked: isUnchecked(skill.error),
    unreviewed: record.unreviewedSince !== undefined,
    unapproved: tool?.actions.includes('approve') === true,
    hidden: model.library.hiddenBy.has(skill.path),
    disabled: record.disabledFrom !== undefined,
    injected: model.isConnected && isInjected(model, skill),
    pinned: record.pinned === true,
    tool: tool !== undefined,
  }
  return {
    id: record.id,
    name: skill.name,
    summary: summaryOf(skill.description || (skill.error?.message ?? '')),
    section: root.shelf,
    owner: ownerOf(model, root),
    states: STATES.filter((state) => has[state]),
    uses: usage?.count ?? 0,
    lastUsedAt: usage && Date.parse(usage.last.at),
    tokens: bodyTokensOf(skill),
  }
}

/** Cut first, since the summary would keep a copy of the whole description in memory. */
function summaryOf(description: string): string {
  return toLine(description.slice(0, 2 * SUMMARY_CHARS).toWellFormed(), SUMMARY_CHARS)
}

function ownerOf({ sessions }: Model, { project, sessionId }: Root): Card['owner'] {
  if (project !== undefined) return { id: project, title: basename(project) }
  if (sessionId === undefined) return undefined
  return { id: sessionId, title: sessionLabel(sessionId, sessions.find((session) => session.sessionId === sessionId)?.info) }
}
