import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { otherAgentsFolders } from '../../core/features/transfer/index.ts'
import { orCancel } from '../dialogs/notifications.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import { pathOf } from '../editor/path-of.ts'
import { workspaceFolders } from '../editor/workspace.ts'

interface Row extends vscode.QuickPickItem {
  choose(): Thenable<string> | string
}

/** Returns a path or the address of a repository. */
export async function chooseSource(): Promise<string> {
  const browse = async (options: vscode.OpenDialogOptions): Promise<string> =>
    pathOf((await orCancel(vscode.window.showOpenDialog({ ...options, openLabel: t('Import') })))[0]!)
  const rows: Row[] = [
    { label: `$(repo) ${t('Git Repository…')}`, choose: askForAddress },
    ...otherAgentsFolders(workspaceFolders()).map((folder) => ({
      label: `$(hubot) ${plainLabel(folder)}`,
      description: t('another agent’s skills'),
      choose: () => folder,
    })),
    { label: `$(folder) ${t('Folder…')}`, choose: () => browse({ canSelectFolders: true, canSelectFiles: false }) },
    {
      label: `$(file-zip) ${t('Zip or Markdown File…')}`,
      choose: () => browse({ filters: { [t('Skills')]: ['zip', 'skill', 'md'] } }),
    },
  ]
  const pick = Object.assign(vscode.window.createQuickPick<Row>(), {
    items: rows,
    placeholder: t('Paste a git address, or choose where to import skills from'),
  })
  pick.onDidChangeValue((value) => {
    const typed = value.trim()
    const isPartOfRow = rows.some(({ label }) => label.includes(typed))
    pick.items =
      typed.includes('/') && !isPartOfRow
        ? [{ label: `$(cloud-download) ${plainLabel(t('Import from {0}', typed))}`, alwaysShow: true, choose: () => typed }]
        : rows
  })
  const row = await new Promise<Row>((resolve, reject) => {
    pick.onDidAccept(() => pick.selectedItems[0] && resolve(pick.selectedItems[0]))
    pick.onDidHide(() => reject(new vscode.CancellationError()))
    pick.show()
  }).finally(() => pick.dispose())
  return row.choose()
}

async function askForAddress(): Promise<string> {
  const typed = vscode.window.showInputBox({
    title: t('Import from Git'),
    prompt: t('A git URL, owner/repo on GitHub, or a link to a folder there. For a branch or a tag, add # and its name.'),
    placeHolder: 'owner/repo',
    // The person may switch windows to copy the address.
    ignoreFocusOut: true,
    validateInput: (value) => (/[/:]/.test(value) ? undefined : t('Give a URL, or owner/repo.')),
  })
  return (await orCancel(typed)).trim()
}
