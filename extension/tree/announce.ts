import { existsSync } from 'node:fs'
import { t } from '../../core/base/messages.ts'
import { statePath } from '../../core/store/desk.ts'
import type { Context } from '../commands/context.ts'
import { showWarning } from '../dialogs/notifications.ts'
import { listProblems } from './problem-rows.ts'

/** Problems stay in the tree. A new one is also announced, once, since the tree may be out of sight. */
export function announceProblems(context: Context): void {
  const { model } = context
  const { globalState } = context.extension
  context.own(
    model.onDidChange(
      () =>
        void model.ready.then(() => {
          const problems = listProblems(model)
          const messages = problems.map(({ message }) => message)
          const announced = globalState.get<string[]>('announced', [])
          const fresh = problems.find(({ message }) => !announced.includes(message))
          if (fresh !== undefined) showWarning(fresh.message, fresh.command)
          if (fresh !== undefined || messages.length !== announced.length) void globalState.update('announced', messages)
        }),
    ),
  )
}

/** Warns if the state folder is deleted. Otherwise the tree would become empty with no explanation. */
export function announceDeletedState(context: Context): void {
  const { model } = context
  let before: string | undefined
  context.own(
    model.onDidChange((field) => {
      if (field !== 'format' || model.faults.has('format')) return
      const { desk } = context
      // A damaged format file that was set aside is reported separately.
      const isDeleted = before === desk.stateDir && model.format === undefined && !existsSync(statePath(desk, 'damaged'))
      before = model.format
      if (!isDeleted) return
      const message = t(
        '{0} was deleted or moved, and with it the candidates, the selection and the history. Skill Desk starts again with empty state.',
        desk.stateDir,
      )
      showWarning(message, { title: t('Run Doctor'), command: 'skillDesk.doctor' })
    }),
  )
}
