import { t } from '../../core/base/messages.ts'
import {
  type DatedTrial,
  describeTrigger,
  describeTriggers,
  describeVerdict,
  type Triggers,
} from '../../core/features/evidence/index.ts'
import type { AcceptPlan, ChangedFile, Note } from '../../core/features/review/index.ts'
import { toLine } from '../../core/library/activity/activity.ts'
import { type Evidence, retiresSources } from '../../core/library/candidate.ts'
import { Adaptation, describeAdaptation, describeCommit, isGap, newAdaptations } from '../../core/library/skills/imported.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import type { Overlap } from '../../core/text/ranking/overlap.ts'
import { ago, joinFacts, kindLabel, shelfLabel } from '../dialogs/labels.ts'

/** The only commands that a link on the page can run. Each just shows something, or asks first. */
export const PAGE_COMMANDS = [
  'skillDesk.open',
  'skillDesk.diff',
  'skillDesk.showSourceTurn',
  'skillDesk.showCandidateFile',
  'skillDesk.showTriggers',
  'skillDesk.showTrial',
  'skillDesk.test',
]
const LISTED_TURNS = 5
const LISTED_REQUESTS = 4
const LISTED_FILES = 200

export interface CandidateFacts {
  plan: AcceptPlan
  notes: Note[]
  changedFiles: ChangedFile[]
  /** Labels by session id. Empty unless the evidence comes from several sessions. */
  sessionLabels: Map<string, string>
  /** Absent until the search for competitors has finished. */
  competitors: Overlap<Skill>[] | undefined
  /** Absent until they have been found, and while the text does not load. */
  triggers: Triggers | undefined
  trials: DatedTrial[]
}

/** The page loads once and gets its body by message. That keeps the scroll position, and no update is lost during a load. */
export function emptyPage(mediaUrl: string, cspSource: string): string {
  return `<!DOCTYPE html><html><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${cspSource}; script-src ${cspSource}">
<link rel="stylesheet" href="${escapeHtml(mediaUrl)}/candidate.css">
<script defer src="${escapeHtml(mediaUrl)}/candidate.js"></script></head><body></body></html>`
}

/** Every string from a candidate must go through `escapeHtml`. */
export function pageBody({ plan, notes, changedFiles, sessionLabels, competitors, triggers, trials }: CandidateFacts): string {
  const { id: candidateId, name, kind, reason, evidence, earlier } = plan.candidate
  const shelves = new Set(plan.skills.map(({ root }) => shelfLabel(root)))
  const files = changedFiles.map(
    ({ skillIndex, path, name, facts }) =>
      `${link('showCandidateFile', name, { candidateId, skillIndex, path })} ${faded(joinFacts(...facts))}`,
  )
  const sources = plan.sources.map(({ base, skill }) =>
    skill ? link('open', skill.name, { path: skill.path }) : escapeHtml(base.name),
  )
  const { imported } = plan.candidate.proposals[0]!
  const adaptations = newAdaptations(imported)
  const rivals = competitors?.map(competitorLine)
  const turns = evidence.map((turn, index) => turnLine(candidateId, turn, index, sessionLabels.get(turn.sessionId)))
  return [
    `<p><strong>${escapeHtml(name)}</strong> ${faded(joinFacts(kindLabel(kind), ...shelves))}</p>`,
    ...notes.map(
      ({ severity, message, line }) =>
        `<p class="note ${severity}">${escapeHtml(message)} ${line === undefined ? '' : faded(t('Line {0}', line + 1))}</p>`,
    ),
    section(t('Files'), firstOf(files, LISTED_FILES)),
    section(t('Why'), reason ? [escapeHtml(reason)] : []),
    section(
      t('Upstream commits'),
      (imported?.commits ?? []).map((commit) => escapeHtml(describeCommit(commit))),
    ),
    section(t('Needs attention'), adaptationLines(adaptations.filter(isGap))),
    section(t('Changed on import'), adaptationLines(adaptations.filter((each) => !isGap(each)))),
    section(t('Does it help?'), trialLines(candidateId, trials)),
    section(t('Will it fire?'), triggers ? triggerLines(candidateId, triggers) : []),
    section(t('Source turn'), firstOf(turns, LISTED_TURNS)),
    section(retiresSources(kind) ? t('Retires') : t('Builds on'), sources),
    section(t('Competes with'), rivals?.length ? rivals : [faded(rivals ? t('No other skill.') : t('Looking…'))]),
    section(
      t('Earlier revisions'),
      earlier.map((id, index) => link('diff', t('Revision {0}', index + 1), { candidateId: id })),
    ),
  ].join('\n')
}

function adaptationLines(adaptations: Adaptation[]): string[] {
  return firstOf(
    adaptations.map((each) => escapeHtml(describeAdaptation(each))),
    LISTED_FILES,
  )
}

function trialLines(candidateId: string, trials: DatedTrial[]): string[] {
  const results = trials.map(
    (trial) => `${escapeHtml(describeVerdict(trial))} ${link('showTrial', t('Show runs'), { candidateId, trialId: trial.id })}`,
  )
  const isTested = trials.some(({ kind, isStale }) => kind === 'tasks' && !isStale)
  return isTested
    ? results
    : [...results, `${faded(t('This version is not tested.'))} ${link('test', t('Test…'), { candidateId })}`]
}

function triggerLines(candidateId: string, triggers: Triggers): string[] {
  const requests = triggers.listed.map(
    (trigger) => `“${escapeHtml(toLine(trigger.request, 80))}” ${faded(describeTrigger(trigger))}`,
  )
  return [
    `${escapeHtml(describeTriggers(triggers))} ${link('showTriggers', t('Try a request…'), { candidateId })}`,
    ...firstOf(requests, LISTED_REQUESTS),
  ]
}

function turnLine(candidateId: string, { task, at, note }: Evidence, turnIndex: number, session: string | undefined): string {
  const when = `<span class="whole">${faded(ago(at))} ${link('showSourceTurn', t('Show turn'), { candidateId, turnIndex })}</span>`
  return `${escapeHtml(task)} ${faded(joinFacts(session, note))} ${when}`
}

function competitorLine({ skill: { name, path, root }, nearCopy }: Overlap<Skill>): string {
  const likeness = nearCopy ? t('does the same task') : t('suits similar prompts')
  return `${link('open', name, { path })} ${faded(joinFacts(likeness, root.shelf !== 'user' && shelfLabel(root)))}`
}

function firstOf(items: string[], count: number): string[] {
  return items.length > count ? [...items.slice(0, count), faded(t('{0} more', items.length - count))] : items
}

function section(heading: string, items: string[]): string {
  return items.length ? `<h2>${escapeHtml(heading)}</h2><ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>` : ''
}

function link(command: string, label: string, argument: unknown): string {
  return `<a href="command:skillDesk.${command}?${escapeHtml(encodeURIComponent(JSON.stringify([argument])))}">${escapeHtml(label)}</a>`
}

function faded(text: string): string {
  return `<span class="faded">${escapeHtml(text)}</span>`
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`)
}
