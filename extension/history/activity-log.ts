import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { type Activity, describeActivity, readActivity } from '../../core/library/activity/activity.ts'
import type { Context } from '../commands/context.ts'
import { joinFacts, timeLabel } from '../dialogs/labels.ts'

export function registerActivityLog(context: Context): void {
  const log = context.documents.define('activity', () => renderActivity(readActivity(context.desk)))
  context.own(context.model.onDidChangeState((areas) => areas.includes('activity') && log.refresh()))
  context.command('showActivity', async () => {
    log.refresh()
    await vscode.window.showTextDocument(log.uri(`${t('Skill Desk Activity')}.txt`, {}), { preview: false })
  })
}

/** One paragraph for each turn, the latest first. */
function renderActivity(lines: Activity[]): string {
  if (lines.length === 0) {
    return `${t('Nothing has happened yet. Once DSH runs with the plugin, the outcome of every turn is listed here.')}\n`
  }
  const turns = new Map<string, Activity[]>()
  for (const [index, line] of lines.entries()) {
    const key = line.turn === undefined ? String(index) : `${line.sessionId} ${line.turn}`
    turns.set(key, [...(turns.get(key) ?? []), line])
  }
  return [...turns.values()].reverse().map(renderTurn).join('\n')
}

function renderTurn(lines: Activity[]): string {
  const { at, sessionId, turn } = lines[0]!
  const task = lines.find((line) => line.task)?.task
  const heading = joinFacts(timeLabel(at), sessionId, turn !== undefined && t('turn {0}', turn))
  const outcomes = lines.map((line) =>
    line.skills?.length ? `${line.skills.join(', ')}: ${describeActivity(line)}` : describeActivity(line),
  )
  return `${[heading, ...(task ? [`> ${task}`] : []), ...outcomes].join('\n    ')}\n`
}
