import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { describeTrigger, describeTriggers, type SubjectName, type Trigger } from '../../core/features/evidence/index.ts'
import { readSkillSource } from '../../core/text/front-matter/skill-source.ts'
import type { Context } from '../commands/context.ts'
import { plainLabel, plainTooltip } from '../dialogs/plain-text.ts'
import { pathOf } from '../editor/path-of.ts'
import { subjectOfFile } from './subject.ts'

const REQUESTS_IN_HOVER = 4

/** Lists the recent requests that would list the skill, and tries whatever the person types. */
export async function showTriggers(context: Context, name: SubjectName): Promise<void> {
  const recent = await context.worker.run('triggers', { name, texts: unsavedSkillTexts() })
  const itemOf = (trigger: Trigger): vscode.QuickPickItem => ({
    label: plainLabel(trigger.request),
    detail: plainLabel(describeTrigger(trigger)),
    iconPath: new vscode.ThemeIcon(trigger.place === undefined ? 'circle-slash' : 'check'),
    alwaysShow: true,
  })
  const pick = vscode.window.createQuickPick()
  pick.title = describeTriggers(recent)
  pick.placeholder = t('Type a request to try')
  pick.items = recent.listed.map(itemOf)
  pick.onDidChangeValue((request) =>
    context.guard(async () => {
      const { listed } = request.trim()
        ? await context.worker.run('triggers', { name, texts: unsavedSkillTexts(), request })
        : recent
      if (pick.value === request) pick.items = listed.map(itemOf)
    }),
  )
  pick.onDidHide(() => pick.dispose())
  pick.show()
}

export async function hoverOnDescription(
  context: Context,
  document: vscode.TextDocument,
  position: vscode.Position,
): Promise<vscode.Hover | undefined> {
  const name = subjectOfFile(context, document.uri)
  const entry = name && readSkillSource(document.getText()).yaml?.entry('description')
  const offset = document.offsetAt(position)
  if (!name || !entry || offset < entry.key.start || offset > entry.value.end) return undefined
  // While the text does not load, the language server says why.
  const found = await context.worker.run('triggers', { name, texts: unsavedSkillTexts() }).catch(() => undefined)
  if (!found?.isModelInvocable) return undefined
  const lines = found.listed.slice(0, REQUESTS_IN_HOVER).map((trigger) => `“${trigger.request}” ${describeTrigger(trigger)}`)
  // A candidate's risk is in the hover already, as a warning.
  return new vscode.Hover(plainTooltip(describeTriggers(found), name.path !== undefined && found.risk, ...lines))
}

function unsavedSkillTexts(): Record<string, string> {
  const edited = vscode.workspace.textDocuments.filter(
    ({ isDirty, uri }) => isDirty && uri.scheme === 'file' && uri.path.endsWith('.md'),
  )
  return Object.fromEntries(edited.map((document) => [pathOf(document.uri), document.getText()]))
}
