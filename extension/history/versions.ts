import { dirname } from 'node:path'
import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { restoreVersion } from '../../core/features/shelves/index.ts'
import { findCandidate } from '../../core/library/candidate.ts'
import { diffFileLists, diffVersions } from '../../core/library/file-diffs.ts'
import { loadFileList, readFileList } from '../../core/library/skills/file-lists.ts'
import { rootEntryOf } from '../../core/library/skills/links.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import { describeOrigin, type SkillVersion } from '../../core/library/skills/versions.ts'
import { readBlob } from '../../core/store/blobs.ts'
import { followChanges, offerUndo, warnOfLeftBehind } from '../commands/changes.ts'
import type { Context } from '../commands/context.ts'
import { joinFacts, timeLabel } from '../dialogs/labels.ts'
import { orCancel, showInfo } from '../dialogs/notifications.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import { pickWithButtons } from '../dialogs/quick-picks.ts'
import { documentUri, paramsOf } from '../editor/documents.ts'
import { activeTab, closeTabs, saveIfEdited, urisOf } from '../editor/tabs.ts'
import { diffRowOf } from '../editor/version-files.ts'
import { workspaceFolders } from '../editor/workspace.ts'

/** A `version` document is compared with the current text and has a Restore button. A `compared` document has none. */
const VERSION_KINDS = ['version', 'compared']

interface VersionItem extends vscode.QuickPickItem {
  number: number
  version: SkillVersion
}

export function defineVersionDocuments(context: Context): void {
  for (const kind of VERSION_KINDS) {
    context.documents.define(kind, ({ hash }: { hash: string }) => readBlob(context.desk, hash).toString())
  }
}

/** Lists a skill's versions. Choosing one compares it with today's text; its buttons compare it with another, or restore it. */
export async function showHistory(context: Context, skill: Skill): Promise<void> {
  const { name, path } = skill
  const versions = await context.worker.run('versionsAt', path)
  const current = versions.at(-1)
  if (versions.length === 0)
    return showInfo(t('{0} has no history yet. It starts with the first change made through Skill Desk.', name))
  const compare = { iconPath: new vscode.ThemeIcon('compare-changes'), tooltip: t('Compare with Another Version') }
  const restore = { iconPath: new vscode.ThemeIcon('discard'), tooltip: t('Restore This Version') }
  const items = versions
    .map((version, index) => ({
      ...itemOf(context, version, index + 1, version === current),
      buttons: [...(versions.length > 1 ? [compare] : []), ...(version === current ? [] : [restore])],
    }))
    .reverse()
  const { item, button } = await pickWithButtons(
    items,
    plainLabel(t('History of {0}: choose a version to compare with today’s text', name)),
  )
  if (button === restore) return restoreAndFollow(context, path, item.version)
  if (!button) return compareVersions(context, skill, 'version', t('{0}: version {1} ↔ today', name, item.number), item)
  const others = items.filter((each) => each !== item).map((each) => ({ ...each, buttons: [] }))
  const other = await orCancel(vscode.window.showQuickPick(others, { placeHolder: t('Compare version {0} with', item.number) }))
  const [older, newer] = item.number < other.number ? [item, other] : [other, item]
  const title = t('{0}: version {1} ↔ version {2}', name, older.number, newer.number)
  await compareVersions(context, skill, 'compared', title, older, newer)
}

/** Without `newer`, the right side is the skill's own files. */
async function compareVersions(
  { desk }: Context,
  { name, path, folder }: Skill,
  kind: string,
  title: string,
  older: VersionItem,
  newer?: VersionItem,
): Promise<void> {
  const uriOf = ({ number, version }: VersionItem): vscode.Uri =>
    documentUri(kind, `${name}.v${number}.md`, { path, hash: version.hash, number: String(number) })
  const [left, right] = [uriOf(older), newer ? uriOf(newer) : vscode.Uri.file(path)]
  const { files } = older.version
  const diffs = newer
    ? diffVersions(desk, older.version, newer.version)
    : files
      ? diffFileLists(loadFileList(desk, files), readFileList(folder))
      : []
  if (diffs.length === 0) return vscode.commands.executeCommand('vscode.diff', left, right, title)
  const label = vscode.Uri.file(path)
  const rows = [
    [label, left.with({ path: label.path }), right.with({ path: label.path })],
    ...diffs.map((diff) => diffRowOf(diff, dirname(path), { path })),
  ]
  await vscode.commands.executeCommand('vscode.changes', title, rows)
}

/** Restores the version that the active tab shows. */
export async function restoreShownVersion(context: Context): Promise<void> {
  const tab = activeTab()
  const { path, hash, number } =
    urisOf(tab)
      .filter(({ authority }) => authority === 'version')
      .map(paramsOf)[0] ?? {}
  const version = path === undefined ? undefined : (await context.worker.run('versionsAt', path))[Number(number) - 1]
  if (path === undefined || !version || version.hash !== hash)
    throw new Refusal('not-found', t('Open a version from a skill’s history first.'))
  await restoreAndFollow(context, path, version)
  await closeTabs((each) => each === tab)
}

async function restoreAndFollow(context: Context, path: string, version: SkillVersion): Promise<void> {
  await saveIfEdited(rootEntryOf(path))
  const entry = await restoreVersion(context.desk, path, version, { cwds: workspaceFolders() })
  await followChanges(context, [entry])
  offerUndo(t('Restored an earlier version of {0}.', entry.subject), [entry])
  warnOfLeftBehind(entry.leftBehind)
}

function itemOf({ desk }: Context, version: SkillVersion, number: number, isCurrent: boolean): VersionItem {
  const { at, origin, candidateId } = version
  const task = candidateId === undefined ? undefined : findCandidate(desk, candidateId)?.evidence[0]?.task
  return {
    label: t('Version {0}', number),
    description: joinFacts(describeOrigin(origin), timeLabel(at), isCurrent && t('current')),
    detail: task && plainLabel(task),
    number,
    version,
  }
}
