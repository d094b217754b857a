import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { candidateHasCode, rejectCode, requestStart, requestStop, type ToolState } from '../../core/features/tool-skills/index.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import { offerUndo } from '../commands/changes.ts'
import type { Context } from '../commands/context.ts'
import { skillsFrom, type Subject, subjectsOf } from '../commands/subject.ts'
import { pickOne } from '../dialogs/long-list.ts'
import { requireTrust } from '../editor/workspace.ts'
import { Inspections, readInspected } from './inspection.ts'

type Action = ToolState['actions'][number]

function allows({ model }: Context, action?: Action): (skill: Skill) => boolean {
  return ({ path }) => {
    const state = model.tools.get(path)
    return state !== undefined && (action === undefined || state.actions.includes(action))
  }
}

/** One candidate or skill, never a selection of several: code is read and approved one piece at a time. */
async function codeSubject(context: Context, args: unknown[], action?: Action): Promise<Subject> {
  const [named] = subjectsOf(context, args.slice(0, 1))
  if (named) return named
  const { desk, model } = context
  const choices = [
    ...model.pending
      .filter((candidate) => candidateHasCode(desk, candidate))
      .map(({ id, name }) => ({ name, description: t('candidate'), subject: { candidateId: id } })),
    ...model.skills.filter(allows(context, action)).map(({ path, name }) => ({ name, description: path, subject: { path } })),
  ]
  if (choices.length === 0) throw new Refusal('not-found', t('There is no skill that this applies to.'))
  return (await pickOne(choices, { placeholder: t('Which skill?') })).subject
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
