import { existsSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join, relative } from 'node:path'
import * as vscode from 'vscode'
import {
  type AcceptPlan,
  hashCandidateFiles,
  markShown,
  planAccept,
  type PlanOptions,
  readShown,
  type SeenFile,
} from '../../core/features/review/index.ts'
import { type Candidate, candidateFolder, findCandidate } from '../../core/library/candidate.ts'
import { holderIn } from '../../core/library/changes/holders.ts'
import { candidateIdOf } from '../../core/library/skills/locate.ts'
import { readIfPresent } from '../../core/store/files.ts'
import { carryEdits } from '../../core/text/merging/merge.ts'
import type { Context } from '../commands/context.ts'
import { pathOf } from '../editor/path-of.ts'
import { documentOnScreen, isAt, isOnDisk } from '../editor/tabs.ts'

/** Candidate files that the person is saving, and that had not changed between being shown and the save. */
const saving = new Set<string>()

/** Plans an accept of the text on screen. Use it for display only: it looks up names in memory and not on disk. */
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

/** Saves the person's edits to the candidate's files, so that the edits are kept whatever happens to the candidate. */
export async function saveEdits({ desk }: Context, { id }: Candidate): Promise<void> {
  for (const document of vscode.workspace.textDocuments) {
    if (document.isDirty && document.uri.scheme === 'file' && candidateIdOf(desk, pathOf(document.uri)) === id)
      await document.save()
  }
}

/** Copies unsaved edits into a revision of the candidate. DSH copies the saved edits, but cannot see the unsaved ones. */
export async function carryUnsavedEdits(context: Context, revision: Candidate): Promise<void> {
  const { desk } = context
  const earlier = findCandidate(desk, revision.earlier.at(-1) ?? '')
  if (!earlier) return
  for (const [index, proposal] of revision.createdAt > earlier.createdAt ? earlier.proposals.entries() : []) {
    const successor = revision.proposals.find(({ folder }) => folder === proposal.folder) ?? revision.proposals[index]
    if (!successor) continue
    const from = candidateFolder(desk, earlier, proposal)
    for (const document of vscode.workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && isAt(from, uri))) {
      const file = join(candidateFolder(desk, revision, successor), relative(from, pathOf(document.uri)))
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
  return shown !== undefined && digest(shown.files) !== digest(hashCandidateFiles(desk, candidate))
}

/** Lists the documents whose text is older than their file. This happens for a moment after any write. */
export function staleDocuments(context: Context, candidate: Candidate): vscode.TextDocument[] {
  return documentsOf(context, candidate).flatMap(([file, document]) =>
    document.isDirty || isOnDisk(file, document) ? [] : document,
  )
}

/** Marks a candidate as shown when the person saves it, provided that nothing else changed it. */
export function followSaves(context: Context): void {
  const saved = ({ uri }: vscode.TextDocument): { candidate: Candidate; file: string } | undefined => {
    const id = uri.scheme === 'file' ? candidateIdOf(context.desk, pathOf(uri)) : undefined
    const candidate = context.model.pending.find((each) => each.id === id)
    const file = candidate && hashCandidateFiles(context.desk, candidate).find(({ path }) => path === pathOf(uri))?.path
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

function documentsOf({ desk }: Context, { id }: Candidate): [string, vscode.TextDocument][] {
  return vscode.workspace.textDocuments.flatMap(({ uri }) => {
    const file = uri.scheme === 'file' && candidateIdOf(desk, pathOf(uri)) === id ? pathOf(uri) : undefined
    const document = file === undefined || !existsSync(file) ? undefined : documentOnScreen(file)
    return document ? [[file!, document]] : []
  })
}
