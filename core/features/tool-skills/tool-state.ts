import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { t } from '../../base/messages.ts'
import { messageOf, Refusal } from '../../base/refusal.ts'
import { leaveRequest, listRequests, removeRequest, type Request } from '../../library/activity/requests.ts'
import { type Candidate, candidateFolder, listPending } from '../../library/candidate.ts'
import { readRecord } from '../../library/skills/records.ts'
import { HOST_CODE_FILE, isSameCode, readSkillCode } from '../../library/skills/skill-code.ts'
import type { Skill } from '../../library/skills/skill.ts'
import type { Desk } from '../../store/desk.ts'
import { requireToolSkill } from './approval.ts'
import { readRunningTools, readStartFailure, type RunningTool, type StartFailure } from './tool-status.ts'

export type ToolPhase =
  'unapproved' | 'changed' | 'cold' | 'starting' | 'awaiting-browser' | 'running' | 'rolled-back' | 'failed' | 'no-runner'

export interface ToolState {
  phase: ToolPhase
  /** A word or two for a row. */
  label: string
  /** Whole sentences, as plain text. They may quote the code's own error. */
  explanation: string
  /** The available actions, besides Inspect. */
  actions: ('approve' | 'reject' | 'start' | 'stop')[]
}

interface Facts {
  running: RunningTool[]
  failure: StartFailure | undefined
  isRequested: boolean
}

function phaseOfApproved({ running, failure, isRequested }: Facts): ToolPhase {
  if (running.some(({ awaitsBrowser }) => !awaitsBrowser)) return failure?.cause === 'error' ? 'rolled-back' : 'running'
  if (running.length > 0) return 'awaiting-browser'
  if (isRequested) return 'starting'
  return failure ? (failure.cause === 'error' ? 'failed' : 'no-runner') : 'cold'
}

function wordsFor(phase: ToolPhase, { running, failure }: Facts): [label: string, explanation: string] {
  const sessions = running.flatMap((tool) => tool.sessions).length
  switch (phase) {
    case 'unapproved':
      return [t('needs approval'), t('Its code does not run until you inspect and approve it.')]
    case 'changed':
      return [
        t('code changed'),
        t('Its code changed since you approved it. Its tool does not run until you approve the change or reject it.'),
      ]
    case 'cold':
      return [t('cold'), t('Its code is approved, and starts when a session loads the skill.')]
    case 'starting':
      return [t('waiting for DSH'), t('Its code starts as soon as DSH Web is running.')]
    case 'awaiting-browser':
      return [t('waiting for DSH Web'), t('Allow its browser code in DSH Web to start it.')]
    case 'rolled-back':
      return [
        t('old version running'),
        t('The new version failed to start, so an earlier one is running: {0}', failure?.detail ?? ''),
      ]
    case 'failed':
      return [t('failed to start'), t('Its code failed to start: {0}', failure?.detail ?? '')]
    case 'no-runner':
      return [
        t('no runner'),
        t('Its text was loaded but its tool was not: that DSH profile has no runner for dynamic plugins. DSH Web has one.'),
      ]
    case 'running':
      if (sessions === 0) return [t('running'), t('Its code is running, hidden until a session loads the skill.')]
      if (sessions === 1) return [t('running'), t('Its code is running for one session, and is hidden from the rest.')]
      return [t('running, shared'), t('Its code is running, shared by {0} sessions and hidden from the rest.', sessions)]
  }
}

function actionsFor(phase: ToolPhase, { running, isRequested }: Facts): ToolState['actions'] {
  const decisions: ToolState['actions'] = phase === 'changed' ? ['approve', 'reject'] : phase === 'unapproved' ? ['approve'] : []
  if (running.length > 0 || isRequested) return [...decisions, 'stop']
  return decisions.length > 0 ? decisions : ['start']
}

export function hasCode(folder: string | undefined): boolean {
  return folder !== undefined && existsSync(join(folder, HOST_CODE_FILE))
}

function startRequestsFor(requests: Request[], path: string): Request[] {
  return requests.filter(({ ask }) => ask.type === 'start-tool' && ask.path === path)
}

/** Make one reader per refresh. For a skill without code, the reader returns `undefined` after a single disk access. */
export function toolStateReader(desk: Desk): (skill: Pick<Skill, 'path' | 'folder'>) => ToolState | undefined {
  let shared: { tools: RunningTool[]; requests: Request[] } | undefined
  return ({ path, folder }) => {
    if (!hasCode(folder)) return undefined
    shared ??= { tools: readRunningTools(desk), requests: listRequests(desk) }
    let hashes
    try {
      hashes = readSkillCode(folder)?.hashes
    } catch (error) {
      return { phase: 'failed', label: t('code unreadable'), explanation: messageOf(error), actions: [] }
    }
    if (!hashes) return undefined
    const { id, approvedCode } = readRecord(desk, path)
    const failure = readStartFailure(desk, id)
    const running = shared.tools.filter(({ skillId }) => skillId === id)
    const isRequested = startRequestsFor(shared.requests, path).length > 0
    const facts = { running, failure: isSameCode(failure?.code, hashes) ? failure : undefined, isRequested }
    const phase = isSameCode(approvedCode, hashes) ? phaseOfApproved(facts) : approvedCode ? 'changed' : 'unapproved'
    const [label, explanation] = wordsFor(phase, facts)
    return { phase, label, explanation, actions: actionsFor(phase, facts) }
  }
}

export function candidateHasCode(desk: Desk, candidate: Candidate): boolean {
  return candidate.proposals.some((proposal) => hasCode(candidateFolder(desk, candidate, proposal)))
}

/** Counts the running tool skills, and the tool skills and pending candidates that wait for approval. */
export function countToolSkills(desk: Desk, skills: Skill[]): { running: number; awaitingApproval: number } {
  const phases = skills.map(toolStateReader(desk)).map((state) => state?.phase)
  const count = (...wanted: ToolPhase[]): number => phases.filter((phase) => phase && wanted.includes(phase)).length
  const candidates = listPending(desk).filter((candidate) => candidateHasCode(desk, candidate))
  return {
    running: count('running', 'rolled-back'),
    awaitingApproval: count('unapproved', 'changed', 'awaiting-browser') + candidates.length,
  }
}

/** Asks DSH to start approved code. If no DSH is running, the request waits. */
export async function requestStart(desk: Desk, path: string): Promise<void> {
  const { skill, code } = requireToolSkill(desk, path)
  if (!isSameCode(readRecord(desk, path).approvedCode, code.hashes)) {
    throw new Refusal(
      'needs-approval',
      t('{0} carries code that would run with DSH’s rights. Inspect it, then approve it.', skill.name),
    )
  }
  if (startRequestsFor(listRequests(desk), path).length === 0) await leaveRequest(desk, { type: 'start-tool', path })
}

/** Asks every DSH that runs the code to stop it, and cancels any waiting start request. */
export async function requestStop(desk: Desk, path: string): Promise<void> {
  for (const { id } of startRequestsFor(listRequests(desk), path)) removeRequest(desk, id)
  if (isRunningAnywhere(desk, path)) await leaveRequest(desk, { type: 'stop-tool', path })
}

export function isRunningAnywhere(desk: Desk, path: string): boolean {
  const { id } = readRecord(desk, path)
  return readRunningTools(desk).some(({ skillId }) => skillId === id)
}
