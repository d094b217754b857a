import { existsSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import {
  LSPErrorCodes,
  type Position,
  RenameFile,
  ResponseError,
  TextDocumentEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver'
import { TextDocument } from 'vscode-languageserver-textdocument'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { isOnShelf, skillFolderAbove } from '../../core/features/checks/index.ts'
import { subjectOfRename } from '../../core/features/shelves/index.ts'
import { findMentioning } from '../../core/library/changes/mentions.ts'
import { folderNameFor } from '../../core/library/changes/placement.ts'
import { Disk, readSmallText } from '../../core/library/references/disk.ts'
import { editsForMoves, markdownFilesIn, type Move } from '../../core/library/references/move-resource.ts'
import type { Reference } from '../../core/library/references/references.ts'
import { rootOfSkill, SKILL_FILE } from '../../core/library/skills/locate.ts'
import { skillAt } from '../../core/library/skills/skill.ts'
import { listFolder } from '../../core/store/files.ts'
import { foldersAbove, isInside, isPortablePath } from '../../core/store/paths.ts'
import { nameEntryAt } from '../../core/text/front-matter/edit-front-matter.ts'
import { replaceValue } from '../../core/text/front-matter/entry-edits.ts'
import { requireSkillName } from '../../core/text/front-matter/skill-name.ts'
import type { YamlPair } from '../../core/text/front-matter/yaml-block.ts'
import { writeScalar } from '../../core/text/front-matter/yaml-scalars.ts'
import type { Edit } from '../../core/text/text-edits.ts'
import { pathOf, rangeOf, textEditOf, uriOf } from '../lsp/convert.ts'
import type { OpenSkill } from '../workspace/open-skill.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { referenceAt } from './links.ts'

export function serveRename(workspace: Workspace): void {
  const { connection } = workspace

  connection.onPrepareRename(({ textDocument, position }) => {
    const skill = workspace.skillIn(textDocument)
    if (!skill) return undefined
    const name = nameEntryAt(skill.checked, skill.document.offsetAt(position))
    if (name) return { range: rangeOf(skill.document, name.value), placeholder: String(skill.checked.data!.name) }
    const resource = ownResourceAt(skill, position)
    return resource && { range: rangeOf(skill.document, resource), placeholder: resource.path }
  })

  connection.onRenameRequest(({ textDocument, position, newName }) =>
    withLspErrors(() => {
      const skill = workspace.skillIn(textDocument)
      if (!skill) return undefined
      const name = nameEntryAt(skill.checked, skill.document.offsetAt(position))
      if (name) return renameSkillAt(workspace, skill, name, newName.trim())
      const resource = ownResourceAt(skill, position)
      return resource && renameResource(workspace, skill, resource, newName.trim())
    }),
  )

  connection.workspace.onWillRenameFiles(({ files }) =>
    withLspErrors(async () => {
      const moves = files.flatMap(({ oldUri, newUri }) => {
        const [from, to] = [pathOf(oldUri), pathOf(newUri)]
        return from && to && basename(from) !== SKILL_FILE && !isLeftToClient(workspace, { from, to }) ? { from, to } : []
      })
      const folders = new Set(moves.flatMap(({ from }) => skillFolderAbove(from) ?? []))
      const edits = [...folders].map((folder) => mentionEdits(workspace, join(folder, SKILL_FILE), moves))
      const documentChanges = (await Promise.all(edits)).flat()
      return documentChanges.length > 0 ? { documentChanges } : null
    }),
  )
}

async function withLspErrors<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    throw error instanceof Refusal ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error
  }
}

/** Only the skill's own files can be renamed. Other skills may use files outside its folder, and we would not update them. */
function ownResourceAt(skill: OpenSkill, position: Position): Reference | undefined {
  const reference = referenceAt(skill, position)
  const [own, target] = [skill.location?.path, reference?.target?.path]
  if (!own || !target || target === own || target === dirname(own) || !isInside(dirname(own), target)) return undefined
  // A flat skill shares its folder with the other skills of the root.
  const isAnotherSkill =
    skillFolderAbove(join(target, SKILL_FILE)) !== undefined || (dirname(target) === dirname(own) && target.endsWith('.md'))
  return skill.location?.layout === 'flat' && isAnotherSkill ? undefined : reference
}

async function renameResource(
  workspace: Workspace,
  { location }: OpenSkill,
  { target }: Reference,
  newPath: string,
): Promise<WorkspaceEdit> {
  const folder = dirname(location!.path)
  const written = newPath.replace(/^\.\/|\/$/g, '')
  const move = { from: target!.path, to: resolve(folder, written) }
  if (move.to === move.from) return {}
  if (!isPortablePath(written) || (isInside(move.from, move.to) && !isRespelling(move)))
    throw new Refusal('invalid', t('"{0}" cannot be the path of a file in a skill.', newPath))
  const moving = renameFile(workspace, move)
  if (clashes(folder, written, move))
    throw new Refusal('name-taken', t('{0} clashes with another file or folder of the same name.', written))
  const edits = isLeftToClient(workspace, move) ? [] : await mentionEdits(workspace, location!.path, [move])
  return { documentChanges: [...edits, moving] }
}

/** Whether another file has the same path ignoring case (as on Windows and macOS), or a file occupies a parent folder's path. */
function clashes(folder: string, path: string, { from }: Move): boolean {
  const disk = new Disk()
  const namesake = disk.resolve([folder], path)
  const above = foldersAbove(path).flatMap((each) => disk.resolve([folder], each) ?? [])
  return (namesake !== undefined && namesake.path !== from) || above.some((each) => statSync(each.path).isFile())
}

function isRespelling({ from, to }: Move): boolean {
  return from.toLowerCase() === to.toLowerCase()
}

async function renameSkillAt(workspace: Workspace, skill: OpenSkill, pair: YamlPair, name: string): Promise<WorkspaceEdit> {
  requireSkillName(name)
  const { location, checked, document } = skill
  if (location && isOnShelf(location)) return renameInRoot(workspace, location.path, checked.text, name)
  const nameEdit = documentEdit(document, [replaceValue(checked.yaml!, pair, writeScalar(name))], document.version)
  // Outside a root there is no selection or history to keep. A folder with another name may be a repository, so it stays.
  const folder =
    location && !location.candidateId && location.folderName === checked.name && name !== checked.name
      ? dirname(location.path)
      : undefined
  const moves = folder && !workspace.settings.cwds.some((cwd) => isInside(folder, cwd))
  return {
    documentChanges: moves
      ? [nameEdit, renameFile(workspace, { from: folder, to: join(dirname(folder), folderNameFor(name)) })]
      : [nameEdit],
  }
}

/** Renames through the journal, so that the change is atomic and can be undone. The editor only opens the result. */
async function renameInRoot(
  { connection, settings }: Workspace,
  path: string,
  text: string,
  name: string,
): Promise<WorkspaceEdit> {
  if (readSmallText(path) !== text.replace(/^\ufeff/, '')) throw new Refusal('changed', t('Save the skill before you rename it.'))
  const { renameSkill } = await import('../../core/features/shelves/index.ts')
  const uri = uriOf((await renameSkill(settings.desk, path, name, settings)).skills[0]!.path)
  if (settings.client.window?.showDocument?.support) void connection.window.showDocument({ uri, takeFocus: true })
  return { changes: {} }
}

function renameFile({ settings }: Workspace, { from, to }: Move): RenameFile {
  if (!settings.client.workspace?.workspaceEdit?.resourceOperations?.includes('rename')) {
    throw new Refusal('invalid', t('This editor cannot rename files for a language server.'))
  }
  // On a case-insensitive disk, `existsSync` would find the file itself under its new spelling.
  const isTaken = isRespelling({ from, to }) ? listFolder(dirname(to)).includes(basename(to)) : existsSync(to)
  if (isTaken) throw new Refusal('name-taken', t('{0} already exists. Nothing was moved.', to))
  return RenameFile.create(uriOf(from), uriOf(to))
}

/** The VS Code extension updates the mentions of a skill on a shelf itself, as one change that its Undo reverses. */
function isLeftToClient({ settings }: Workspace, move: Move): boolean {
  return settings.hasClientCommands && subjectOfRename(settings.desk, move, move.from) !== undefined
}

/** Updates the paths in a skill's own Markdown files, and in those of the skills that mention it. */
async function mentionEdits(workspace: Workspace, skillPath: string, moves: Move[]): Promise<TextDocumentEdit[]> {
  const { desk, cwds } = workspace.settings
  const skill = skillAt(skillPath, rootOfSkill(desk, skillPath))
  const others = skill ? await findMentioning(desk, skill, cwds) : []
  return [skillPath, ...others.map(({ path }) => path)].flatMap((each) =>
    (basename(each) === SKILL_FILE ? markdownFilesIn(dirname(each)) : [each]).flatMap((path) => {
      const open = workspace.documentAt(path)
      const document = open ?? TextDocument.create(uriOf(path), 'markdown', 0, readSmallText(path) ?? '')
      const edits = editsForMoves({ path, text: document.getText() }, dirname(each), moves)
      return edits.length > 0 ? documentEdit(document, edits, open?.version ?? null) : []
    }),
  )
}

function documentEdit(document: TextDocument, edits: Edit[], version: number | null): TextDocumentEdit {
  return TextDocumentEdit.create(
    { uri: document.uri, version },
    edits.map((edit) => textEditOf(document, edit)),
  )
}
