import { writeFile } from 'node:fs/promises'
import { join, relative } from 'node:path'
import * as vscode from 'vscode'
import {
  type AcceptPlan,
  markShown,
  planAccept,
  type PlanOptions,
  readShown,
  seeCandidate,
  type SeenFile,
} from '../../core/features/review/index.ts'
import { type Candidate, candidateFile, candidateFolder, findCandidate } from '../../core/library/candidate.ts'
import { holderIn } from '../../core/library/changes/holders.ts'
import { candidateIdOf } from '../../core/library/skills/locate.ts'
import { readIfPresent } from '../../core/store/files.ts'
import { carryEdits, linesOf } from '../../core/text/merging/merge.ts'
import type { Context } from '../commands/context.ts'
import { pathOf } from '../editor/path-of.ts'
import { documentOnScreen, isAt } from '../editor/tabs.ts'

/** Candidate files that the person is saving right now, and that were as shown until then. */
const saving = new Set<string>()

/** What accepting would do with the text on screen. For display: it asks the model, and not the disk, who has a name. */
export function planOnScreen(context: Context, candidate: Candidate, destination?: PlanOptions['destination']): AcceptPlan {
  return planAccept(context.desk, candidate, {
    destination,
    texts: unsavedTexts(context, candidate),
    findHolder: holderIn(context.model.library),
  })
}

export function unsavedTexts(context: Context, candidate: Candidate): Record<string, string> {
  const edited = documentsOf(context, candidate).filter(([, { isDirty }]) => isDirty)
  return Object.fromEntries(edited.map(([file, document]) => [file, document.getText()]))
}

/** Saves the person's edits to any of its files, so that they stay with the candidate whatever becomes of it. */
export async function saveEdits({ desk }: Context, { id }: Candidate): Promise<void> {
  for (const document of vscode.workspace.textDocuments) {
    if (document.isDirty && document.uri.scheme === 'file' && candidateIdOf(desk, pathOf(document.uri)) === id)
      await document.save()
  }
}

/** DSH carries the saved edits into a revision. The unsaved ones only the editor has. */
export async function carryUnsavedEdits(context: Context, revision: Candidate): Promise<void> {
  const { desk } = context
  const earlier = findCandidate(desk, revision.earlier.at(-1) ?? '')
  if (!earlier) return
  for (const [index, proposal] of revision.createdAt > earlier.createdAt ? earlier.proposals.entries() : []) {
    const heir = revision.proposals.find(({ folder }) => folder === proposal.folder) ?? revision.proposals[index]
    const from = candidateFolder(desk, earlier, proposal)
    for (const document of heir ? vscode.workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && isAt(from, uri)) : []) {
      const file = join(candidateFolder(desk, revision, heir!), relative(from, pathOf(document.uri)))
      const [saved, revised] = [pathOf(document.uri), file].map((path) => readIfPresent(path)?.toString())
      if (revised !== undefined) await writeFile(file, carryEdits(saved, document.getText(), revised))
    }
  }
  await saveEdits(context, earlier)
}

/** Whether anything but the person's own saves has changed the candidate's files since they were shown. */
export function changedSinceShown({ desk }: Context, candidate: Candidate): boolean {
  const digest = (files: SeenFile[]): string => JSON.stringify(files.filter(({ path }) => !saving.has(path)))
  const shown = readShown(desk, candidate.id)
  return shown !== undefined && digest(shown.files) !== digest(seeCandidate(desk, candidate))
}

/** The editors that still show an older text than the file has, as they do for a moment after any write. */
export function staleDocuments(context: Context, candidate: Candidate): vscode.TextDocument[] {
  return documentsOf(context, candidate).flatMap(([file, document]) =>
    document.isDirty || isOnDisk(file, document) ? [] : document,
  )
}

/** The person has seen what they save. */
export function followSaves(context: Context): void {
  const saved = ({ uri }: vscode.TextDocument): { candidate: Candidate; file: string } | undefined => {
    const id = uri.scheme === 'file' ? candidateIdOf(context.desk, pathOf(uri)) : undefined
    const candidate = context.model.pending.find((each) => each.id === id)
    const file = candidate && seeCandidate(context.desk, candidate).find(({ path }) => path === pathOf(uri))?.path
    return candidate && file ? { candidate, file } : undefined
  }
  context.own(
    vscode.workspace.onWillSaveTextDocument(({ document }) => {
      const { candidate, file } = saved(document) ?? {}
      if (!candidate || !file) return
      saving.delete(file)
      if (!changedSinceShown(context, candidate)) saving.add(file)
    }),
    vscode.workspace.onDidSaveTextDocument((document) =>
      context.guard(() => {
        const { candidate, file } = saved(document) ?? {}
        if (!candidate || !file || !saving.has(file)) return
        const isOnlyChange = !changedSinceShown(context, candidate)
        saving.delete(file)
        if (isOnlyChange) markShown(context.desk, { candidate, skills: [], sources: [] })
        void context.model.refresh('notes')
      }),
    ),
  )
}

function documentsOf({ desk }: Context, candidate: Candidate): [string, vscode.TextDocument][] {
  return candidate.proposals.flatMap((proposal) => {
    const file = candidateFile(desk, candidate, proposal)
    const document = documentOnScreen(file)
    return document ? [[file, document]] : []
  })
}

/** An editor evens out line ends. Bytes that are not UTF-8 it may decode otherwise, and accept refuses those anyway. */
function isOnDisk(file: string, document: vscode.TextDocument): boolean {
  const text = readIfPresent(file)?.toString() ?? ''
  return text.includes('\uFFFD') || linesOf(text.replace(/\r(?!\n)/g, '\n')).join('\n') === linesOf(document.getText()).join('\n')
}
