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
import { folderNameFor } from '../../core/library/changes/placement.ts'
import { Disk, readSmallText } from '../../core/library/references/disk.ts'
import { editsForMoves, markdownFilesIn, type Move } from '../../core/library/references/move-resource.ts'
import type { Reference } from '../../core/library/references/references.ts'
import { SKILL_FILE } from '../../core/library/skills/locate.ts'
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
    withLspErrors(() => {
      const moves = files.flatMap(({ oldUri, newUri }) => {
        const [from, to] = [pathOf(oldUri), pathOf(newUri)]
        return from && to && basename(from) !== SKILL_FILE ? { from, to } : []
      })
      const folders = new Set(moves.flatMap(({ from }) => skillFolderAbove(from) ?? []))
      const documentChanges = [...folders].flatMap((folder) => mentionEdits(workspace, join(folder, SKILL_FILE), moves))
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

function renameResource(
  workspace: Workspace,
  { location: place }: OpenSkill,
  { target }: Reference,
  newPath: string,
): WorkspaceEdit {
  const folder = dirname(place!.path)
  const written = newPath.replace(/^\.\/|\/$/g, '')
  const move = { from: target!.path, to: resolve(folder, written) }
  if (move.to === move.from) return {}
  if (!isPortablePath(written) || (isInside(move.from, move.to) && !isRespelling(move)))
    throw new Refusal('invalid', t('"{0}" cannot be the path of a file in a skill.', newPath))
  const moving = renameFile(workspace, move)
  if (clashes(folder, written, move))
    throw new Refusal('name-taken', t('{0} clashes with another file or folder of the same name.', written))
  return { documentChanges: [...mentionEdits(workspace, place!.path, [move]), moving] }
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
  const { location: place, checked, document } = skill
  if (place && isOnShelf(place)) return renameInRoot(workspace, place.path, checked.text, name)
  const nameEdit = documentEdit(document, [replaceValue(checked.yaml!, pair, writeScalar(name))], document.version)
  // Outside a root there is no selection or history to keep. A folder with another name may be a repository, so it stays.
  const folder =
    place && !place.candidateId && place.folderName === checked.name && name !== checked.name ? dirname(place.path) : undefined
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
  const uri = uriOf((await renameSkill(settings.desk, path, name)).skills[0]!.path)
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

/** Updates the paths in the skill file and, unless the skill is flat, in the other Markdown files of its folder. */
function mentionEdits(workspace: Workspace, skillPath: string, moves: Move[]): TextDocumentEdit[] {
  const folder = dirname(skillPath)
  return (basename(skillPath) === SKILL_FILE ? markdownFilesIn(folder) : [skillPath]).flatMap((path) => {
    const open = workspace.documentAt(path)
    const document = open ?? TextDocument.create(uriOf(path), 'markdown', 0, readSmallText(path) ?? '')
    const edits = editsForMoves({ path, text: document.getText() }, folder, moves)
    return edits.length > 0 ? documentEdit(document, edits, open?.version ?? null) : []
  })
}

function documentEdit(document: TextDocument, edits: Edit[], version: number | null): TextDocumentEdit {
  return TextDocumentEdit.create(
    { uri: document.uri, version },
    edits.map((edit) => textEditOf(document, edit)),
  )
}
