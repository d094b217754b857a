import { dirname, join } from 'node:path'
import { type CodeAction, CodeActionKind, CreateFile, type Diagnostic, type WorkspaceEdit } from 'vscode-languageserver'
import type { TextDocument } from 'vscode-languageserver-textdocument'
import { t } from '../../core/base/messages.ts'
import { isPortablePath } from '../../core/store/paths.ts'
import { excerpt, type Finding } from '../../core/text/front-matter/finding.ts'
import { repairSkill } from '../../core/text/front-matter/repair.ts'
import { parseSkill } from '../../core/text/front-matter/skill-file.ts'
import { applyEdits, type Edit, lineAt, smallestEdit, touches } from '../../core/text/text-edits.ts'
import { diagnosticOf, textEditOf, uriOf } from '../lsp/convert.ts'
import { CHANGE_ENCODING_COMMAND, IGNORE_CHECK_COMMAND } from '../lsp/protocol.ts'
import type { OpenSkill } from '../workspace/open-skill.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { findingsOf } from './diagnostics.ts'

const FIX_ALL = `${CodeActionKind.SourceFixAll}.skill-desk`

export function serveCodeActions(workspace: Workspace): void {
  workspace.connection.onCodeAction(({ textDocument, range, context }) => {
    const skill = workspace.skillIn(textDocument)
    if (!skill) return []
    const { document } = skill
    const { hasClientCommands } = workspace.settings
    const span = { start: document.offsetAt(range.start), end: document.offsetAt(range.end) }
    // An error is often one character wide, so its fixes are offered anywhere on its lines.
    const lines = { start: lineAt(document.getText(), span.start).start, end: lineAt(document.getText(), span.end).end }
    const findings = findingsOf(workspace, skill).filter((each) =>
      [each, ...(each.repeats ?? [])].some((place) => touches(place, each.severity === 'error' ? lines : span)),
    )
    const actions = findings.flatMap((each) => [
      ...createFile(workspace, skill, each),
      ...actionsFor(document, each, hasClientCommands),
    ])
    const isWanted = ({ kind }: CodeAction): boolean => context.only?.some((only) => `${kind}.`.startsWith(`${only}.`)) ?? true
    // Only VS Code shows source actions and quick fixes in separate menus.
    const allFixes = fixAll(skill, findings).filter(isWanted)
    return [...actions.filter(isWanted), ...(hasClientCommands ? allFixes : allFixes.slice(0, 1))]
  })
}

function actionsFor(document: TextDocument, finding: Finding, hasClientCommands: boolean): CodeAction[] {
  const { code, severity, fix, choices = [] } = finding
  const diagnostics: Diagnostic[] = [diagnosticOf(document, finding)]
  const base = { kind: CodeActionKind.QuickFix, diagnostics }
  const actions: CodeAction[] = [...(fix ? [fix] : []), ...choices].map(({ title, edits }, index) => ({
    ...base,
    title,
    edit: editOf(document, edits),
    isPreferred: index === 0 && (fix !== undefined || choices.length === 1),
  }))
  if (!hasClientCommands) return actions
  const command = (title: string, name: string, ...args: string[]): CodeAction => ({
    ...base,
    title,
    command: { title, command: name, arguments: args },
  })
  if (code === 'file.not-utf8') actions.push(command(t('Save with another encoding…'), CHANGE_ENCODING_COMMAND))
  if (severity !== 'error') actions.push(command(t('Switch off the check {0}', code), IGNORE_CHECK_COMMAND, code))
  return actions
}

function createFile({ settings }: Workspace, { document, location: place }: OpenSkill, finding: Finding): CodeAction[] {
  const path = finding.missingPath?.replace(/^\.\//, '')
  const canCreate = settings.client.workspace?.workspaceEdit?.resourceOperations?.includes('create')
  // Beside a flat skill, a new Markdown file would be another skill.
  if (!canCreate || place?.layout !== 'folder' || path === undefined || !isPortablePath(path)) return []
  const creation = CreateFile.create(uriOf(join(dirname(place.path), path)), { ignoreIfExists: true })
  const diagnostics = [diagnosticOf(document, finding)]
  return [
    { kind: CodeActionKind.QuickFix, diagnostics, title: t('Create {0}', excerpt(path)), edit: { documentChanges: [creation] } },
  ]
}

/** Offers Fix All as a source action, and also as a quick fix if it repairs more than the error at the cursor. */
function fixAll({ document, checked, location: place }: OpenSkill, findingsAtCursor: Finding[]): CodeAction[] {
  if (!checked.errors.some(({ fix }) => fix)) return []
  const repaired = repairSkill(checked.text, place?.folderName)
  if (repaired === checked.text) return []
  const edit = editOf(document, [smallestEdit(checked.text, repaired)])
  const title = parseSkill(repaired).loads
    ? t('Fix all that keeps DSH from loading this skill')
    : t('Fix the errors that have one right answer')
  const action = { title, edit }
  const single = findingsAtCursor.find(({ fix }) => fix)?.fix
  const mendsMore = single && applyEdits(checked.text, single.edits) !== repaired
  return [{ ...action, kind: FIX_ALL }, ...(mendsMore ? [{ ...action, kind: CodeActionKind.QuickFix }] : [])]
}

function editOf(document: TextDocument, edits: Edit[]): WorkspaceEdit {
  return { changes: { [document.uri]: edits.map((edit) => textEditOf(document, edit)) } }
}
