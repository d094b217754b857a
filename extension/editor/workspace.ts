import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { findProject } from '../../core/library/skills/roots.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import { orCancel } from '../dialogs/notifications.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import { pathOf } from './path-of.ts'

/** The open folders that are on this machine's disk. */
export function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => (uri.scheme === 'file' ? pathOf(uri) : []))
}

/** The project roots of the open folders, as DSH determines them. */
export function openProjects(): string[] {
  return [...new Set(workspaceFolders().map(findProject))]
}

/** Asks the person only if there are several folders. */
export async function chooseFolder(folders: string[] = openProjects()): Promise<string> {
  const [first, second] = folders
  if (first === undefined) throw new Refusal('invalid', t('Open the project’s folder first.'))
  if (second === undefined) return first
  const items = folders.map((folder) => ({ label: plainLabel(folder), folder }))
  return (await orCancel(vscode.window.showQuickPick(items, { placeHolder: t('Which project?') }))).folder
}

export function isTrusted({ root }: Pick<Skill, 'root'>): boolean {
  return root.shelf !== 'project' || vscode.workspace.isTrusted
}

/** Call before injecting, approving or running a skill, or taking it out of its project. */
export function requireTrust(skill: Pick<Skill, 'root' | 'name'>): void {
  if (isTrusted(skill)) return
  throw new Refusal(
    'needs-approval',
    t('{0} comes from a workspace that is in Restricted Mode. Trust the workspace first.', skill.name),
  )
}
