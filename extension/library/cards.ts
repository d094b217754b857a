import { basename } from 'node:path'
import { toLine } from '../../core/library/activity/activity.ts'
import { type Candidate, candidateFile } from '../../core/library/candidate.ts'
import { readFoundSkill } from '../../core/library/search/discover.ts'
import type { Root } from '../../core/library/skills/roots.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import { estimateTokens } from '../../core/text/tokens.ts'
import { bodyTokensOf } from '../commands/body-tokens.ts'
import { kindLabel, sessionLabel } from '../dialogs/labels.ts'
import type { Model } from '../model/model.ts'
import { originOf } from '../tree/shelf-rows.ts'
import type { Card } from './protocol.ts'

const SUMMARY_CHARS = 140

/** A card with its skill or candidate. */
export type LibraryItem = SkillItem | CandidateItem
export interface SkillItem {
  card: Card
  skill: Skill
}
export interface CandidateItem {
  card: Card
  candidate: Candidate
  description: string
}

/** Yields every candidate and skill. A skill's card has no `tokens` until the skill has been measured. */
export function* listItems(model: Model): Generator<LibraryItem> {
  for (const candidate of model.pending) yield candidateItem(model, candidate)
  for (const skill of model.skills) yield { skill, card: skillCard(model, skill) }
}

function candidateItem({ desk }: Model, candidate: Candidate): CandidateItem {
  const proposed = candidate.proposals.flatMap((proposal) => readFoundSkill(candidateFile(desk, candidate, proposal)) ?? [])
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
  const usage = model.usageOf(skill.path)
  const root = record.disabledFrom ? originOf(model, skill.path) : skill.root
  return {
    id: record.id,
    name: skill.name,
    summary: summaryOf(skill.description || (skill.error?.message ?? '')),
    section: root.shelf,
    owner: ownerOf(model, root),
    states: model.statusesOf(skill),
    isUnused: model.isUnused(skill),
    uses: usage?.count ?? 0,
    lastUsedAt: usage && Date.parse(usage.last.at),
    tokens: bodyTokensOf(skill),
  }
}

/** Slices the description first. Otherwise the summary would keep a copy of the whole description in memory. */
function summaryOf(description: string): string {
  return toLine(description.slice(0, 2 * SUMMARY_CHARS).toWellFormed(), SUMMARY_CHARS)
}

function ownerOf({ sessions }: Model, { project, sessionId }: Root): Card['owner'] {
  if (project !== undefined) return { id: project, title: basename(project) }
  if (sessionId === undefined) return undefined
  return { id: sessionId, title: sessionLabel(sessionId, sessions.find((session) => session.sessionId === sessionId)?.info) }
}
