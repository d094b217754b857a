import * as vscode from 'vscode'
import { hashOf } from '../../core/base/hash.ts'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { restoreVersion } from '../../core/features/shelves/index.ts'
import { findCandidate } from '../../core/library/candidate.ts'
import { readRecord } from '../../core/library/skills/records.ts'
import { readSkillFile, type Skill } from '../../core/library/skills/skill.ts'
import { describeOrigin, type SkillVersion } from '../../core/library/skills/versions.ts'
import { readBlob } from '../../core/store/blobs.ts'
import { followChanges, offerUndo } from '../commands/changes.ts'
import type { Context } from '../commands/context.ts'
import { joinFacts, timeLabel } from '../dialogs/labels.ts'
import { orCancel, showInfo } from '../dialogs/notifications.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import { pickWithButtons } from '../dialogs/quick-picks.ts'
import { documentUri, paramsOf } from '../editor/documents.ts'
import { activeTab, closeTabs, saveIfEdited, urisOf } from '../editor/tabs.ts'

/** A `version` document is compared with the current text and has a Restore button. A `compared` document has none. */
const VERSION_KINDS = ['version', 'compared']

interface VersionItem extends vscode.QuickPickItem {
  number: number
  hash: string
}

export function defineVersionDocuments(context: Context): void {
  for (const kind of VERSION_KINDS) {
    context.documents.define(kind, ({ hash }: { hash: string }) => readBlob(context.desk, hash).toString())
  }
}

/** Lists a skill's versions. Choosing one compares it with today's text; its buttons compare it with another, or restore it. */
export async function showHistory(context: Context, { name, path }: Skill): Promise<void> {
  const current = hashOf(readSkillFile(path))
  const versions = await context.worker.run('versions', readRecord(context.desk, path).id)
  if (versions.length === 0)
    return showInfo(t('{0} has no history yet. It starts with the first change made through Skill Desk.', name))
  const compare = { iconPath: new vscode.ThemeIcon('compare-changes'), tooltip: t('Compare with Another Version') }
  const restore = { iconPath: new vscode.ThemeIcon('discard'), tooltip: t('Restore This Version') }
  const items = versions
    .map((version, index) => ({
      ...itemOf(context, version, index + 1, version.hash === current),
      buttons: [...(versions.length > 1 ? [compare] : []), ...(version.hash === current ? [] : [restore])],
    }))
    .reverse()
  const { item, button } = await pickWithButtons(
    items,
    plainLabel(t('History of {0}: choose a version to compare with today’s text', name)),
  )
  const uriOf = (kind: string, { number, hash }: VersionItem): vscode.Uri =>
    documentUri(kind, `${name}.v${number}.md`, { path, hash })
  if (button === restore) return restoreText(context, path, item.hash)
  if (!button) {
    const title = t('{0}: version {1} ↔ today', name, item.number)
    return vscode.commands.executeCommand('vscode.diff', uriOf('version', item), vscode.Uri.file(path), title)
  }

  const others = items.filter((each) => each !== item).map((each) => ({ ...each, buttons: [] }))
  const other = await orCancel(vscode.window.showQuickPick(others, { placeHolder: t('Compare version {0} with', item.number) }))
  const [older, newer] = item.number < other.number ? [item, other] : [other, item]
  const title = t('{0}: version {1} ↔ version {2}', name, older.number, newer.number)
  await vscode.commands.executeCommand('vscode.diff', uriOf('compared', older), uriOf('compared', newer), title)
}

/** Restores the version that the active tab shows. */
export async function restoreShownVersion(context: Context): Promise<void> {
  const tab = activeTab()
  const { path, hash } =
    urisOf(tab)
      .filter(({ authority }) => authority === 'version')
      .map(paramsOf)[0] ?? {}
  if (path === undefined || hash === undefined) throw new Refusal('not-found', t('Open a version from a skill’s history first.'))
  await restoreText(context, path, hash)
  await closeTabs((each) => each === tab)
}

async function restoreText(context: Context, path: string, hash: string): Promise<void> {
  await saveIfEdited(path)
  const entry = await restoreVersion(context.desk, path, hash)
  await followChanges(context, [entry])
  offerUndo(t('Restored an earlier version of {0}.', entry.subject), [entry])
}

function itemOf(
  { desk }: Context,
  { hash, at, origin, candidateId }: SkillVersion,
  number: number,
  isCurrent: boolean,
): VersionItem {
  const task = candidateId === undefined ? undefined : findCandidate(desk, candidateId)?.evidence[0]?.task
  return {
    label: t('Version {0}', number),
    description: joinFacts(describeOrigin(origin), timeLabel(at), isCurrent && t('current')),
    detail: task && plainLabel(task),
    number,
    hash,
  }
}
