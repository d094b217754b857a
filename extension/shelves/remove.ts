import type { Skill } from '../../core/library/skill.ts'
import { t } from '../../core/messages.ts'
import { deleteSkill } from '../../core/shelves/edit.ts'
import { disableSkill, enableSkill } from '../../core/shelves/move.ts'
import { hasCode } from '../../core/tool-skills/tool-state.ts'
import { namesOf, offerUndo } from '../shell/changes.ts'
import type { Context } from '../shell/context.ts'
import { confirm } from '../shell/notify.ts'
import { relocateEach } from './move.ts'

export async function deleteSkills(context: Context, skills: Skill[]): Promise<void> {
  const names = (some: Skill[]): string => namesOf(some.map(({ name }) => ({ subject: name })))
  const tools = skills.filter(({ folder }) => hasCode(folder))
  const detail = t('The skill and its files are kept in the history, so you can undo this.')
  if (!(await confirm(t('Delete {0}?', names(skills)), detail, t('Delete')))) return
  const consequence = t('Sessions that are using it lose it at once.')
  if (tools.length && !(await confirm(t('Stop and delete the tool of {0}?', names(tools)), consequence, t('Stop and Delete'))))
    return
  const entries = await relocateEach(context, skills, ({ path }) => deleteSkill(context.desk, path))
  offerUndo(t('Deleted {0}.', namesOf(entries)), entries)
}

export async function disableSkills(context: Context, skills: Skill[]): Promise<void> {
  await relocateEach(context, skills, ({ path }) => disableSkill(context.desk, path))
}

export async function enableSkills(context: Context, skills: Skill[]): Promise<void> {
  await relocateEach(context, skills, ({ path }) => enableSkill(context.desk, path))
}
