import * as vscode from 'vscode'

const SECTION = 'skillDesk.checks'

export function ignoredChecks(): string[] {
  const codes = vscode.workspace.getConfiguration(SECTION).get<unknown>('ignore')
  return Array.isArray(codes) ? codes.map(String) : []
}

/** Adds to the list that is in force: the workspace's, where it has one, hides the user's. */
export async function ignoreCheck(code: string): Promise<void> {
  const settings = vscode.workspace.getConfiguration(SECTION)
  const isOwnList = vscode.workspace.isTrusted && settings.inspect('ignore')?.workspaceValue !== undefined
  const target = isOwnList ? vscode.ConfigurationTarget.Workspace : vscode.ConfigurationTarget.Global
  await settings.update('ignore', [...new Set([...ignoredChecks(), code])], target)
}
