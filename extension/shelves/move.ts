import { basename } from 'node:path'
import * as vscode from 'vscode'
import { readActivity } from '../../core/activity/activity.ts'
import type { JournalEntry } from '../../core/journal/entry.ts'
import type { Skill } from '../../core/library/skill.ts'
import { t } from '../../core/messages.ts'
import { Refusal } from '../../core/refusal.ts'
import { moveSkill } from '../../core/shelves/move.ts'
import type { Destination } from '../../core/shelves/placement.ts'
import { readSessionInfo } from '../../core/shelves/sessions.ts'
import { changeEach, namesOf, offerUndo } from '../shell/changes.ts'
import type { Context } from '../shell/context.ts'
import { answerTo } from '../shell/notify.ts'
import { plainLabel } from '../shell/plain-text.ts'
import { closeTabs, documentOnScreen, urisOf } from '../shell/tabs.ts'
import { ago, facts, sessionLabel } from '../shell/wording.ts'
import { requireTrust } from '../shell/workspace.ts'

export async function moveSkills(context: Context, skills: Skill[], destination: Destination): Promise<void> {
  const entries = await relocateEach(context, skills, (skill) => {
    requireTrust(skill)
    return moveSkill(context.desk, skill.path, destination)
  })
  const names = namesOf(entries)
  const messages = { user: t('Moved {0} to the user shelf.', names), project: t('Moved {0} to the project shelf.', names), session: t('Moved {0} to the session’s shelf.', names) }
  offerUndo(messages[destination.shelf === 'folder' ? 'user' : destination.shelf], entries)
}

/** For a change that takes skills from where they are: unsaved edits go with them, and their tabs close. */
export async function relocateEach({ model }: Context, skills: Skill[], change: (skill: Skill) => Promise<JournalEntry>): Promise<JournalEntry[]> {
  const entries = await changeEach(skills, async (skill) => {
    const document = documentOnScreen(skill.path)
    if (document?.isDirty && !await document.save()) throw new Refusal('changed', t('{0} has edits that could not be saved.', skill.name))
    const entry = await change(skill)
    await closeTabs((tab) => urisOf(tab).some((uri) => uri.toString() === vscode.Uri.file(skill.path).toString()))
    return entry
  })
  await model.refresh()
  return entries
}

export interface SessionItem extends vscode.QuickPickItem {
  sessionId: string
}

/** The sessions that we know of, the latest first. */
export function listSessionItems({ desk, model }: Context): SessionItem[] {
  const live = model.plugins.flatMap(({ liveSessions }) => liveSessions)
  const turns = readActivity(desk).filter(({ sessionId }) => sessionId !== undefined).reverse()
  const ids = new Set([...turns.flatMap(({ sessionId }) => sessionId ?? []), ...live, ...model.sessions.map(({ sessionId }) => sessionId)])
  return [...ids].map((sessionId) => {
    const info = readSessionInfo(desk, sessionId)
    const last = turns.find((turn) => turn.sessionId === sessionId && turn.task)
    const at = last?.at ?? info?.lastActiveAt
    return {
      label: plainLabel(info?.title || last?.task || sessionLabel(sessionId, info)),
      description: plainLabel(facts(live.includes(sessionId) ? t('live') : at && ago(at), info?.cwd && basename(info.cwd), sessionId)),
      sessionId,
    }
  })
}

export async function chooseSession(context: Context): Promise<string> {
  const items = listSessionItems(context)
  if (items.length === 0) throw new Refusal('not-found', t('No DSH session is on record yet.'))
  return (await answerTo(vscode.window.showQuickPick(items, { placeHolder: t('Which session?'), matchOnDescription: true }))).sessionId
}
