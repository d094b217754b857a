import type { JournalEntry } from '../../core/journal/entry.ts'
import type { Skill } from '../../core/library/skill.ts'
import { t } from '../../core/messages.ts'
import { moveSkill } from '../../core/shelves/move.ts'
import type { Destination } from '../../core/shelves/placement.ts'
import { isInjected } from '../shell/actions.ts'
import { changeEach, followChanges, namesOf, offerUndo } from '../shell/changes.ts'
import type { Context } from '../shell/context.ts'
import { askingAboutSecrets, showWarning } from '../shell/notify.ts'
import { closeTabs, isAt, saveIfEdited, urisOf } from '../shell/tabs.ts'
import { requireTrust } from '../shell/workspace.ts'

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
}

/** For a change that takes skills from where they are: unsaved edits go with them, and their tabs close. */
export async function relocateEach(
  context: Context,
  skills: Skill[],
  change: (skill: Skill) => Promise<JournalEntry>,
): Promise<JournalEntry[]> {
  const injected = skills.filter((skill) => isInjected(context.model, skill))
  const entries = await changeEach(skills, async (skill) => {
    const own = skill.folder ?? skill.path
    await saveIfEdited(own)
    const entry = await change(skill)
    await closeTabs((tab) => urisOf(tab).some((uri) => isAt(own, uri)))
    return entry
  })
  await followChanges(context, entries)
  const stopped = injected.filter(({ name }) => !context.model.selection.skills.some((selected) => selected.name === name))
  if (stopped.length > 0) showWarning(t('No longer injected: {0}.', stopped.map(({ name }) => name).join(', ')))
  return entries
}
