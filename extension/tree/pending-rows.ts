import { basename, dirname } from 'node:path'
import { MAX_PENDING_CANDIDATES } from '../../core/base/limits.ts'
import { t } from '../../core/base/messages.ts'
import { describeVerdict, verdictLabel } from '../../core/features/evidence/index.ts'
import type { ChangedFile } from '../../core/features/review/index.ts'
import type { Ask, Request } from '../../core/library/activity/requests.ts'
import { type Candidate, type CandidateKind, findCandidate } from '../../core/library/candidate.ts'
import { SKILL_FILE } from '../../core/library/skills/locate.ts'
import { readSessionInfo } from '../../core/library/skills/session-info.ts'
import { candidateActions } from '../commands/actions.ts'
import { ago, joinFacts, kindLabel, sessionLabel } from '../dialogs/labels.ts'
import type { Model } from '../model/model.ts'
import { MAX_CANDIDATES_WITH_NOTES } from '../model/notes.ts'
import { isPrivateFirst } from '../review/private-first.ts'
import { ERROR_COLOR, expandedIf, hintRow, icon, onClick, paged, type Row, WARNING_COLOR } from './row.ts'

const KIND_ICONS: Record<CandidateKind, string> = {
  new: 'diff-added',
  update: 'diff-modified',
  promote: 'arrow-up',
  merge: 'merge',
  split: 'split-horizontal',
  replace: 'replace',
  compose: 'layers',
}

export function pendingGroup(model: Model): Row {
  return {
    id: 'pending',
    item: () => {
      const count = model.pending.length
      const description = joinFacts(
        count > 0 && String(count),
        count >= MAX_PENDING_CANDIDATES && t('drafting is paused until some are reviewed'),
      )
      return { label: t('Pending'), description, iconPath: icon('inbox'), collapsibleState: expandedIf(true) }
    },
    children: () => {
      const rows = [
        ...paged('pending', model.pending, (each) => candidateRow(model, each)),
        ...model.requests.flatMap((each) => requestRow(model, each)),
      ]
      return rows.length ? rows : [emptyHint(model)]
    },
  }
}

function candidateRow(model: Model, candidate: Candidate): Row {
  const { id: candidateId, name, kind, createdAt, evidence, reason } = candidate
  const { files = [], trials = [] } = model.notes.get(candidateId) ?? {}
  const notes = model.notesOn(candidateId)
  const severity = notes[0]?.severity
  const actions = candidateActions(model.desk, candidate)
  const task = evidence[0]?.task
  const isUnchecked = !model.pending.slice(0, MAX_CANDIDATES_WITH_NOTES).includes(candidate)
  return {
    id: `candidate/${candidateId}`,
    candidateId,
    actions: [...actions, ...(actions.includes('keepForSession') && isPrivateFirst(candidate) ? ['privateFirst'] : [])],
    item: () => ({
      label: name,
      description: joinFacts(
        kindLabel(kind),
        ...trials.map(verdictLabel),
        isUnchecked && t('checked when opened'),
        ago(createdAt),
        task ?? reason,
      ),
      iconPath: severity ? icon(severity, severity === 'error' ? ERROR_COLOR : WARNING_COLOR) : icon(KIND_ICONS[kind]),
      accessibilityInformation: {
        label: joinFacts(name, kindLabel(kind), ...trials.map(verdictLabel), ago(createdAt), task ?? reason, notes[0]?.message),
      },
      command: onClick('diff', { candidateId, preserveFocus: true }),
      collapsibleState: files.length > 0 ? expandedIf(false) : undefined,
    }),
    children: () => paged(`candidate/${candidateId}`, files, (file) => fileRow(candidateId, file)),
    tooltip: () => [
      joinFacts(name, kindLabel(kind)),
      ...notes.map(({ message }) => `⚠ ${message}`),
      ...trials.map(describeVerdict),
      reason,
      task && t('Task: {0}', task),
      evidence.length > 1 && t('{0} turns support it.', evidence.length),
    ],
  }
}

function fileRow(candidateId: string, { skillIndex, path, name, facts, isScript }: ChangedFile): Row {
  const description = joinFacts(...facts)
  return {
    id: `candidate/${candidateId}/${name}`,
    item: () => ({
      label: name,
      description,
      iconPath: isScript ? icon('terminal', WARNING_COLOR) : icon('file'),
      accessibilityInformation: { label: joinFacts(name, description) },
      command: onClick('showCandidateFile', { candidateId, skillIndex, path, preserveFocus: true }),
    }),
    tooltip: () => [name, description],
  }
}

function requestRow(model: Model, { id, at, ask, claimedBy, notBefore, tries }: Request): Row[] {
  const label = describeAsk(model, ask)
  if (label === undefined) return []
  const isWaiting = claimedBy === undefined
  const awaitsQuiet = !isWaiting && notBefore !== undefined && !tries
  const state = isWaiting
    ? t('Waiting for DSH')
    : awaitsQuiet
      ? t('Waiting for a pause in the conversation')
      : t('DSH is drafting')
  return [
    {
      id: `request/${id}`,
      requestId: id,
      actions: ['cancelRequest'],
      item: () => ({
        label: state,
        description: joinFacts(label, ago(at)),
        accessibilityInformation: { label: joinFacts(state, label) },
        iconPath: icon(isWaiting || awaitsQuiet ? 'watch' : 'loading~spin'),
      }),
      tooltip: () => [
        label,
        'instruction' in ask && !('writesCases' in ask) && ask.instruction,
        isWaiting && t('Only DSH calls a model. This starts as soon as a DSH with the plugin runs.'),
      ],
    },
  ]
}

/** Returns `undefined` for a request to start or stop a tool, which is shown on the skill's own row. */
function describeAsk(model: Model, ask: Ask): string | undefined {
  if (ask.type === 'draft') return t('Draft from {0}', sessionLabel(ask.sessionId, readSessionInfo(model.desk, ask.sessionId)))
  if (ask.type === 'revise') {
    const name = findCandidate(model.desk, ask.candidateId)?.name ?? ''
    return ask.writesCases ? t('Write cases for {0}', name) : t('Revise {0}', name)
  }
  const nameOnDisk = (path: string): string => basename(basename(path) === SKILL_FILE ? dirname(path) : path)
  const nameOf = ({ path }: { path: string }): string => model.skillAt(path)?.name ?? nameOnDisk(path)
  if (ask.type === 'improve') return ask.kind === 'repair' ? t('Repair {0}', nameOf(ask)) : t('Write cases for {0}', nameOf(ask))
  if (ask.type !== 'evolve') return undefined
  const names = ask.skills.map(nameOf).join(', ')
  switch (ask.kind) {
    case 'merge':
      return t('Merge {0}', names)
    case 'split':
      return t('Split {0}', names)
    case 'replace':
      return t('Replace {0}', names)
    case 'compose':
      return t('Compose {0}', names)
  }
}

function emptyHint({ isConnected, options }: Model): Row {
  if (!isConnected) {
    return {
      id: 'pending/connect',
      item: () => ({
        label: t('Not connected. Connect to DSH to get candidates'),
        iconPath: icon('plug'),
        command: onClick('connect'),
      }),
      tooltip: () => [t('Connect to DSH'), t('Adds the plugin that drafts candidates to DeepSeek Harness.')],
    }
  }
  if (!options.values.enabled || options.off.has('drafting')) {
    const settings = { title: '', command: 'workbench.action.openSettings', arguments: ['skillDesk.drafting'] }
    return hintRow(
      'pending',
      t('Drafting is off. Open its settings.'),
      t('No candidate is drafted while drafting is off or one of its options is wrong.'),
      settings,
    )
  }
  const explanation = t('A task of a few steps may leave a candidate here. Click to see what became of each turn.')
  return hintRow('pending', t('All clear. Give DSH a task.'), explanation, onClick('showActivity'))
}
