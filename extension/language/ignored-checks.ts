import * as vscode from 'vscode'

const SECTION = 'skillDesk.checks'

export function ignoredChecks(): string[] {
  const codes = vscode.workspace.getConfiguration(SECTION).get<unknown>('ignore')
  return Array.isArray(codes) ? codes.map(String) : []
}

/** Adds the code to the workspace's list if there is one, because that list overrides the user's. */
export async function ignoreCheck(code: string): Promise<void> {
  const settings = vscode.workspace.getConfiguration(SECTION)
  const hasWorkspaceList = vscode.workspace.isTrusted && settings.inspect('ignore')?.workspaceValue !== undefined
  const target = hasWorkspaceList ? vscode.ConfigurationTarget.Workspace : vscode.ConfigurationTarget.Global
  await settings.update('ignore', [...new Set([...ignoredChecks(), code])], target)
}
