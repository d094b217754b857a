// The read-only documents of trials and outcomes. They hold prompts and tool output, so all are plain text. Their
// extension gives them a language whose lines wrap, so that no part of a command is out of sight.
import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import {
  describeRun,
  describeUse,
  findTrial,
  readSubject,
  type ReportLine,
  reportOn,
  sideLabel,
  type SubjectName,
  testedVersionOf,
  type Trial,
  type TrialRun,
  type UseLine,
} from '../../core/features/evidence/index.ts'
import type { UseOutcome } from '../../core/library/activity/use-outcomes.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import type { Desk } from '../../core/store/desk.ts'
import type { Context } from '../commands/context.ts'
import { showInfo } from '../dialogs/notifications.ts'
import { documentUri, paramsOf } from '../editor/documents.ts'

type Params = Record<string, string>
type Pair = Pick<TrialRun, 'caseId' | 'number'> & { trialId: string }
type UsePlace = Pick<UseOutcome, 'skillId' | 'sessionId' | 'turn' | 'name'>

/** The plans that wait for an answer, by digest. */
const plans = new Map<string, string>()

export function planDocument({ name, text, digest }: Record<'name' | 'text' | 'digest', string>): vscode.Uri {
  // The question covers the top of the editor.
  plans.set(digest, '\n'.repeat(4) + text)
  return documentUri('trial-plan', `${t('Plan for {0}', name)}.evidence`, { digest })
}

export async function showTrial(
  context: Context,
  name: SubjectName,
  trialId = context.model.trialsOf(name)[0]?.id,
): Promise<void> {
  const trial = trialId === undefined ? undefined : findTrial(context.desk, trialId)
  if (!trial) return showInfo(t('It has no trial yet.'), { title: t('Test'), command: 'skillDesk.test', arguments: [name] })
  const of: Params = name.candidateId === undefined ? { ofPath: name.path } : { ofCandidate: name.candidateId }
  await vscode.window.showTextDocument(
    documentUri('trial', `${t('Trial of {0}', trial.name)}.evidence`, { trialId: trial.id, ...of }),
  )
}

export async function compareRuns({ desk }: Context, { trialId, caseId, number }: Pair): Promise<void> {
  const trial = requireTrial(desk, trialId)
  const uriOf = (side: TrialRun['side']): vscode.Uri =>
    documentUri('trial-run', `${sideLabel(trial, side)}.evidence`, { trialId, caseId, number: String(number), side })
  const title = `${t('Case {0}', caseId)}, ${t('Run {0}', number)}: ${sideLabel(trial, 'baseline')} ↔ ${sideLabel(trial, 'tested')}`
  await vscode.commands.executeCommand('vscode.diff', uriOf('baseline'), uriOf('tested'), title)
}

export async function showOutcomes({ name, path }: Skill): Promise<void> {
  await vscode.window.showTextDocument(documentUri('outcomes', `${t('Uses of {0}', name)}.evidence`, { path }))
}

export async function showTurnOfUse({ skillId, sessionId, turn, name }: UsePlace): Promise<void> {
  const uri = documentUri('turn-of-use', `${t('A turn with {0}', name)}.evidence`, { skillId, sessionId, turn: String(turn) })
  await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: true })
}

export async function render(context: Context, kind: string, params: Params): Promise<string> {
  const { desk, model, worker } = context
  const { digest = '', trialId = '', caseId = '', number, side, skillId = '', sessionId, turn } = params
  await model.ready
  if (kind === 'trial-plan') return plans.get(digest) ?? ''
  if (kind === 'trial-run')
    return describeRun(desk, requireTrial(desk, trialId), {
      caseId,
      number: Number(number),
      side: side === 'tested' ? side : 'baseline',
    })
  if (kind !== 'turn-of-use') return (await linesOf(context, kind, params)).map(({ text }) => `${text}\n`).join('')
  const use = model.outcomes.get(skillId)?.find((each) => each.sessionId === sessionId && each.turn === Number(turn))
  return use ? `${describeUse(use)}\n\n${await worker.run('turnOfUse', use)}` : ''
}

export async function lensesOn(context: Context, uri: vscode.Uri): Promise<vscode.CodeLens[]> {
  const params = paramsOf(uri)
  const lines = await linesOf(context, uri.authority, params).catch(() => [])
  return lines.flatMap(({ pair, use }, line) => {
    const command = pair
      ? { title: t('Compare the Two Runs'), command: 'skillDesk.compareRuns', arguments: [{ ...pair, trialId: params.trialId }] }
      : use && { title: t('Open Turn'), command: 'skillDesk.showTurnOfUse', arguments: [use] }
    return command ? new vscode.CodeLens(new vscode.Range(line, 0, line, 0), command) : []
  })
}

async function linesOf(
  { desk, worker }: Context,
  kind: string,
  { path = '', trialId = '', ofPath = '', ofCandidate }: Params,
): Promise<(ReportLine & UseLine)[]> {
  if (kind === 'outcomes') return (await worker.run('useStats', path)).lines
  const trial = requireTrial(desk, trialId)
  return reportOn({
    ...trial,
    isStale: isStale(desk, trial, ofCandidate === undefined ? { path: ofPath } : { candidateId: ofCandidate }),
  })
}

/** A candidate that was settled, or a skill that has gone, cannot have been edited. */
function isStale(desk: Desk, { version }: Trial, name: SubjectName): boolean {
  try {
    return testedVersionOf(readSubject(desk, name).contents) !== version
  } catch (error) {
    return !(error instanceof Refusal && (error.code === 'settled' || error.code === 'not-found'))
  }
}

function requireTrial(desk: Desk, id: string): Trial {
  const trial = findTrial(desk, id)
  if (!trial) throw new Refusal('not-found', t('This trial is no longer kept.'))
  return trial
}
