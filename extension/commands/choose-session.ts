import { basename } from 'node:path'
import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { readActivity } from '../../core/library/activity/activity.ts'
import { readSessionInfo } from '../../core/library/skills/session-info.ts'
import { ago, joinFacts, sessionLabel } from '../dialogs/labels.ts'
import { orCancel } from '../dialogs/notifications.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import type { Context } from './context.ts'

export interface SessionItem extends vscode.QuickPickItem {
  sessionId: string
}

/** The sessions that we know of, the latest first. */
export function listSessionItems({ desk, model }: Context): SessionItem[] {
  const live = model.plugins.flatMap(({ liveSessions }) => liveSessions)
  const turns = readActivity(desk)
    .filter(({ sessionId }) => sessionId !== undefined)
    .reverse()
  const ids = new Set([
    ...turns.flatMap(({ sessionId }) => sessionId ?? []),
    ...live,
    ...model.sessions.map(({ sessionId }) => sessionId),
  ])
  return [...ids].map((sessionId) => {
    const info = readSessionInfo(desk, sessionId)
    const last = turns.find((turn) => turn.sessionId === sessionId && turn.task)
    const at = last?.at ?? info?.lastActiveAt
    return {
      label: plainLabel(info?.title || last?.task || sessionLabel(sessionId, info)),
      description: plainLabel(
        joinFacts(live.includes(sessionId) ? t('live') : at && ago(at), info?.cwd && basename(info.cwd), sessionId),
      ),
      sessionId,
    }
  })
}

export async function chooseSession(context: Context): Promise<string> {
  const items = listSessionItems(context)
  if (items.length === 0) throw new Refusal('not-found', t('No DSH session is on record yet.'))
  return (await orCancel(vscode.window.showQuickPick(items, { placeHolder: t('Which session?'), matchOnDescription: true })))
    .sessionId
}
