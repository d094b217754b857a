import { basename, dirname, join } from 'node:path'
import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import {
  type AcceptPlan,
  hasConflict,
  hasMergedEdits,
  markShown,
  type PlannedSkill,
  rebaseCandidate,
} from '../../core/features/review/index.ts'
import { type Candidate, candidateFile, requirePending, retiresSources } from '../../core/library/candidate.ts'
import type { Destination } from '../../core/library/changes/placement.ts'
import type { FileDiff } from '../../core/library/file-diffs.ts'
import { textOf } from '../../core/library/skills/file-lists.ts'
import { SKILL_FILE } from '../../core/library/skills/locate.ts'
import { readSkillFile } from '../../core/library/skills/skill.ts'
import type { Desk } from '../../core/store/desk.ts'
import { unlessMissing } from '../../core/store/files.ts'
import type { Context } from '../commands/context.ts'
import { kindLabel } from '../dialogs/labels.ts'
import { showInfo } from '../dialogs/notifications.ts'
import { documentUri, paramsOf } from '../editor/documents.ts'
import { pathOf } from '../editor/path-of.ts'
import { allTabs, closeTabs, isSameUri, reloadIfStale, urisOf } from '../editor/tabs.ts'
import { defineVersionFiles, type DiffRow, diffRowOf } from '../editor/version-files.ts'
import { planOnScreen, saveEdits, staleDocuments } from './on-screen.ts'

export interface ShowOptions {
  /** Compare with the skill on this shelf instead of the default shelf. */
  destination?: Destination | undefined
  preserveFocus?: boolean
  /** Show no notification, because the caller explains why the candidate is shown. */
  quiet?: boolean
}

/** Opens the diff of a pending candidate: the current skill on the left, the candidate's editable file on the right. */
export async function showCandidate(context: Context, candidate: Candidate, options: ShowOptions = {}): Promise<void> {
  await openDiff(context.desk, await planToShow(context, candidate, options), options.preserveFocus ?? false)
  await reloadIfStale(staleDocuments(context, candidate).map(({ uri }) => pathOf(uri)))
}

/** Writes any merge with a changed skill into the candidate's files, and notes that the person is shown the result. */
async function planToShow(
  context: Context,
  candidate: Candidate,
  { destination, quiet = false }: ShowOptions,
): Promise<AcceptPlan> {
  const { desk } = context
  let plan = planOnScreen(context, candidate, destination)
  if (plan.skills.some((skill) => hasMergedEdits(skill) && skill.target)) {
    await saveEdits(context, candidate)
    const merged = await rebaseCandidate(desk, candidate.id)
    plan = planOnScreen(context, requirePending(desk, candidate.id), destination)
    if (merged && !quiet && !plan.skills.some(hasConflict))
      showInfo(t('{0} was edited since the version that this is based on. The right side now has both changes.', candidate.name))
  }
  markShown(desk, plan)
  return plan
}

/** A rejected or superseded candidate, read-only. */
export async function showSettled({ desk }: Context, candidate: Candidate): Promise<void> {
  const file = candidateFile(desk, candidate, candidate.proposals[0]!)
  const as = candidate.settled?.as
  const state = as === 'accepted' ? t('accepted') : as === 'rejected' ? t('rejected') : t('earlier revision')
  const uri = documentUri(as === 'accepted' ? 'today' : 'rejected', `${candidate.name} (${state}).md`, {
    candidateId: candidate.id,
    file,
  })
  await vscode.window.showTextDocument(uri, { preview: true })
}

export function defineReviewDocuments(context: Context): void {
  const render = ({ file }: { file: string }): string =>
    file
      ? (unlessMissing(() => readSkillFile(file))
          ?.toString()
          .replace(/^\uFEFF/, '') ?? '')
      : ''
  const today = context.documents.define('today', render)
  context.documents.define('rejected', render)
  defineVersionFiles(context.documents, () => context.desk)
  context.own(context.model.onDidChange((field) => (field === 'library' || field === 'sessions') && today.refresh()))
}

async function openDiff(desk: Desk, { candidate, skills, sources }: AcceptPlan, preserveFocus: boolean): Promise<void> {
  const today = (name: string, file?: string): vscode.Uri => todayUri(candidate, name, file)
  const title = `${candidate.name} (${kindLabel(candidate.kind)})`
  const retired = retiresSources(candidate.kind) ? sources.flatMap(({ skill }) => skill ?? []) : []
  const [only] = skills
  if (only && skills.length === 1 && !retiresSources(candidate.kind) && only.fileDiffs.length === 0) {
    const { markerLine: line = 0 } = only
    const selection = new vscode.Range(line, 0, line, 0)
    const options: vscode.TextDocumentShowOptions = { preview: true, preserveFocus, selection }
    const [left, right] = [today(only.name, only.today?.path), vscode.Uri.file(only.file)]
    await vscode.commands.executeCommand('vscode.diff', left, right, title, options)
    // Close any diff of this candidate against another shelf's skill, because it would mislead.
    await closeTabs(
      ({ input }) =>
        input instanceof vscode.TabInputTextDiff && isSameUri(input.modified, right) && !isSameUri(input.original, left),
    )
    return
  }
  // Both sides get a URI with the same path. A tab lists only files with two sides, and labels differing paths as a rename.
  const written = skills.flatMap((skill): DiffRow[] => {
    const uri = vscode.Uri.file(skill.file)
    const others = skill.fileDiffs.map((diff) => fileRowOf(desk, candidate, skill, diff))
    return [[uri, today(skill.name, skill.today?.path).with({ path: uri.path }), uri], ...others]
  })
  const removed = retired
    .filter(({ path }) => !skills.some((skill) => skill.today?.path === path))
    .map(({ name, path }) => [vscode.Uri.file(path), today(name, path), undefined])
  const isEarlierView = (tab: vscode.Tab): boolean =>
    tab.label.startsWith(title) && urisOf(tab).some((uri) => paramsOf(uri).candidateId === candidate.id)
  const earlier = allTabs().filter(isEarlierView)
  await vscode.commands.executeCommand('vscode.changes', title, [...written, ...removed])
  // VS Code opens a new tab each time.
  await closeTabs((tab) => earlier.includes(tab) && !tab.isActive)
}

export interface CandidateFile {
  candidateId: string
  skillIndex: number
  path: string
  preserveFocus?: boolean
}

/** Shows the diff of one file of a candidate. */
export async function showCandidateFile(
  context: Context,
  { candidateId, skillIndex, path, preserveFocus }: CandidateFile,
): Promise<void> {
  const { candidate, skills } = await planToShow(context, requirePending(context.desk, candidateId), {})
  const skill = skills[skillIndex]
  const diff = skill?.fileDiffs.find((each) => each.path === path)
  if (!skill || (!diff && path !== SKILL_FILE))
    throw new Refusal('not-found', t('{0} no longer changes {1}.', candidate.name, path))
  const empty = todayUri(candidate, basename(path))
  const [, left = empty, right = empty] = diff
    ? fileRowOf(context.desk, candidate, skill, diff)
    : [undefined, todayUri(candidate, skill.name, skill.today?.path), vscode.Uri.file(skill.file)]
  await vscode.commands.executeCommand('vscode.diff', left, right, `${skill.name}/${path}`, { preview: true, preserveFocus })
}

function todayUri({ id }: Candidate, name: string, file = ''): vscode.Uri {
  return documentUri('today', `${name}.md`, { candidateId: id, file })
}

/** The candidate's own text files can be edited. A binary file is described, and a file that it takes over is read-only. */
function fileRowOf(desk: Desk, { id }: Candidate, { file }: PlannedSkill, diff: FileDiff): DiffRow {
  const own = join(dirname(file), diff.path)
  const isEditable = diff.after?.location === own && textOf(desk, diff.after) !== undefined
  return diffRowOf(diff, dirname(file), { candidateId: id }, isEditable ? own : undefined)
}
