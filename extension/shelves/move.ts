import { t } from '../../core/base/messages.ts'
import { deleteSkill, disableSkill, enableSkill, moveSkill } from '../../core/features/shelves/index.ts'
import { hasCode } from '../../core/features/tool-skills/index.ts'
import type { Destination } from '../../core/library/changes/placement.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import type { JournalEntry } from '../../core/store/journal/entry.ts'
import { changeEach, followChanges, namesOf, offerUndo, warnOfLeftBehind } from '../commands/changes.ts'
import type { Context } from '../commands/context.ts'
import { askingAboutSecrets, confirm, showWarning } from '../dialogs/notifications.ts'
import { closeTabs, isAt, saveIfEdited, urisOf } from '../editor/tabs.ts'
import { requireTrust } from '../editor/workspace.ts'

export async function moveSkills(context: Context, skills: Skill[], destination: Destination): Promise<void> {
  const entries = await relocateEach(context, skills, (skill) => {
    requireTrust(skill)
    return askingAboutSecrets(t('Move Anyway'), (allowSecrets) =>
      moveSkill(context.desk, skill.path, destination, { allowSecrets }),
    )
  })
  const names = namesOf(entries)
  const messages = {
    user: t('Moved {0} to the user shelf.', names),
    project: t('Moved {0} to the project shelf.', names),
    session: t('Moved {0} to the session’s shelf.', names),
  }
  offerUndo(messages[destination.shelf === 'folder' ? 'user' : destination.shelf], entries)
  warnOfLeftBehind(entries.flatMap(({ leftBehind }) => leftBehind))
}

/** Applies a change that removes skills from their current paths. Saves unsaved edits first, and closes the tabs afterwards. */
export async function relocateEach<Result extends JournalEntry>(
  context: Context,
  skills: Skill[],
  change: (skill: Skill) => Promise<Result>,
): Promise<Result[]> {
  const injected = skills.filter((skill) => context.model.isSelected(skill))
  const entries = await changeEach(skills, async (skill) => {
    const location = skill.folder ?? skill.path
    await saveIfEdited(location)
    const entry = await change(skill)
    await closeTabs((tab) => urisOf(tab).some((uri) => isAt(location, uri)))
    return entry
  })
  await followChanges(context, entries)
  const stopped = injected.filter(({ name }) => !context.model.selection.skills.some((selected) => selected.name === name))
  if (stopped.length > 0) showWarning(t('No longer injected: {0}.', stopped.map(({ name }) => name).join(', ')))
  return entries
}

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
