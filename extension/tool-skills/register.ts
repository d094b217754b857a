import * as vscode from 'vscode'
import type { Skill } from '../../core/library/skill.ts'
import { t } from '../../core/messages.ts'
import { Refusal } from '../../core/refusal.ts'
import { rejectCode } from '../../core/tool-skills/approval.ts'
import {
  candidateHasCode,
  requestStart,
  requestStop,
  type ToolState,
  toolStateReader,
} from '../../core/tool-skills/tool-state.ts'
import { offerUndo } from '../shell/changes.ts'
import type { Context } from '../shell/context.ts'
import { answerTo } from '../shell/notify.ts'
import { plainLabel } from '../shell/plain-text.ts'
import { skillsFrom, type Subject, subjectsOf } from '../shell/subject.ts'
import { requireTrust } from '../shell/workspace.ts'
import { Inspections, readInspected } from './inspection.ts'

type Action = ToolState['actions'][number]

function allows(context: Context, action?: Action): (skill: Skill) => boolean {
  const stateOf = toolStateReader(context.desk)
  return (skill) => {
    const state = stateOf(skill)
    return state !== undefined && (action === undefined || state.actions.includes(action))
  }
}

/** One candidate or skill, never a selection of several: code is read and approved one piece at a time. */
async function codeSubject(context: Context, args: unknown[], action?: Action): Promise<Subject> {
  const [named] = subjectsOf(context, args.slice(0, 1))
  if (named) return named
  const { desk, model } = context
  const items: (vscode.QuickPickItem & { subject: Subject })[] = [
    ...model.pending
      .filter((candidate) => candidateHasCode(desk, candidate))
      .map(({ id, name }) => ({ label: plainLabel(name), description: t('candidate'), subject: { candidateId: id } })),
    ...model.skills
      .filter(allows(context, action))
      .map(({ path, name }) => ({ label: plainLabel(name), description: plainLabel(path), subject: { path } })),
  ]
  if (items.length === 0) throw new Refusal('not-found', t('There is no skill that this applies to.'))
  return (await answerTo(vscode.window.showQuickPick(items, { placeHolder: t('Which skill?') }))).subject
}

export function registerToolSkills(context: Context): void {
  const inspections = new Inspections(context)
  context.command('inspectTool', async (...args) => {
    const subject = await codeSubject(context, args)
    await inspections.show(subject, readInspected(context, subject))
  })
  context.command('approveTool', async (...args) =>
    (await import('./approve.ts')).approve(context, inspections, await codeSubject(context, args, 'approve'), args[0]),
  )
  context.command('rejectCode', async (...args) => {
    const [{ name, path }] = await skillsFrom(context, args.slice(0, 1), allows(context, 'reject'))
    offerUndo(t('{0} has its approved code again.', name), [await rejectCode(context.desk, path)])
  })
  context.command('startTool', async (...args) => {
    for (const skill of await skillsFrom(context, args, allows(context, 'start'))) {
      requireTrust(skill)
      await requestStart(context.desk, skill.path)
    }
  })
  context.command('stopTool', async (...args) => {
    for (const { path } of await skillsFrom(context, args, allows(context, 'stop'))) await requestStop(context.desk, path)
  })
}
