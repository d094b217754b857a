import { basename, dirname, join, relative } from 'node:path'
import { existsSync } from 'node:fs'
import * as vscode from 'vscode'
import { rootEntryOf } from '../../core/library/skills/links.ts'
import { JournalEntry } from '../../core/store/journal/entry.ts'
import { hasSameContent } from '../../core/store/journal/file-state.ts'
import { isInside } from '../../core/store/paths.ts'
import { pathOf } from './path-of.ts'
import { allTabs, closeTabs } from './tabs.ts'

/**
 * Moves the tabs of files that a change moved, and closes those of files that it removed.
 * Typing in a tab that stayed behind would create the file again.
 */
export async function followMovedFiles(entries: JournalEntry[]): Promise<void> {
  const stale = allTabs().flatMap((tab) => {
    const file = tab.input instanceof vscode.TabInputText && tab.input.uri.scheme === 'file' ? pathOf(tab.input.uri) : undefined
    const entry =
      file &&
      !existsSync(file) &&
      entries.find(({ files, skills }) => skills.length > 0 && files.some(({ path }) => isInside(path, file)))
    return entry ? { tab, file, moved: newPathOf(entry, file) } : []
  })
  // The tab in front is opened last, so that it stays in front.
  for (const { tab, moved } of stale.toSorted((a, b) => Number(a.tab.isActive) - Number(b.tab.isActive))) {
    if (moved !== undefined && existsSync(moved))
      await vscode.window.showTextDocument(vscode.Uri.file(moved), { viewColumn: tab.group.viewColumn, preview: false })
  }
  await closeTabs(({ input }) => input instanceof vscode.TabInputText && stale.some(({ file }) => file === pathOf(input.uri)))
}

function newPathOf({ skills, files }: JournalEntry, file: string): string | undefined {
  const movedSkill = skills.find(({ from }) => from && isInside(rootEntryOf(from.path), file))
  if (movedSkill?.from?.path === file) return movedSkill.path
  if (movedSkill) return join(dirname(movedSkill.path), relative(dirname(movedSkill.from!.path), file))
  // A renamed file is in the journal as one file that is removed and one that is added.
  const removed = files.find(({ path }) => path === file)
  const added = files.filter(
    ({ before, after, owner, shared }) => before === null && after !== null && owner === removed?.owner && !shared,
  )
  const sameName = added.find(({ path }) => basename(path) === basename(file))
  return (
    sameName ??
    added.find(({ after }) => hasSameContent(after, removed?.before ?? null)) ??
    (added.length === 1 ? added[0] : undefined)
  )?.path
}
