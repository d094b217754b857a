import { mkdir, writeFile } from 'node:fs/promises'
import * as vscode from 'vscode'
import { basename, dirname, join } from 'node:path'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { listResources } from '../../core/library/skills/resources.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import { isPresent } from '../../core/store/files.ts'
import { isPortablePath } from '../../core/store/paths.ts'
import { Context } from '../commands/context.ts'
import { pickOne } from '../dialogs/long-list.ts'
import { orCancel } from '../dialogs/notifications.ts'
import { plainLabel, plainMessage } from '../dialogs/plain-text.ts'

export async function newFile(context: Context, { name, folder }: Skill): Promise<void> {
  if (folder === undefined) throw new Refusal('invalid', t('{0} is a single file, so it has no folder for other files.', name))
  const faultOf = (path: string): string | undefined => {
    if (!isPortablePath(path)) return t('"{0}" cannot be the path of a file in a skill.', path)
    return isPresent(join(folder, path)) ? t('{0} already exists.', path) : undefined
  }
  const typed = await orCancel(
    vscode.window.showInputBox({
      title: plainLabel(t('New File in {0}', name)),
      placeHolder: 'scripts/run.sh',
      validateInput: (path) => plainLabel(plainMessage(faultOf(path.trim()) ?? '')),
    }),
  )
  const file = join(folder, typed.trim())
  await mkdir(dirname(file), { recursive: true })
  await writeFile(file, '', { flag: 'wx' })
  await vscode.window.showTextDocument(vscode.Uri.file(file), { preview: false })
  await context.model.rescan([file])
}

/** The Explorer shows only open folders, and a remote window has no file manager. As a last resort, the files are listed. */
export async function reveal({ path, folder }: Skill): Promise<void> {
  const uri = vscode.Uri.file(path)
  if (vscode.workspace.getWorkspaceFolder(uri)) return vscode.commands.executeCommand('revealInExplorer', uri)
  const hasFileManager = vscode.env.uiKind === vscode.UIKind.Desktop && vscode.env.remoteName === undefined
  if (hasFileManager) return vscode.commands.executeCommand('revealFileInOS', uri)
  const files = [basename(path), ...listResources(folder)].map((name) => ({ name }))
  const { name } = await pickOne(files, { placeholder: dirname(path) })
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(join(dirname(path), name)))
}
