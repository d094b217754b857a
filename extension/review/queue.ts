import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { publishOpenCandidates } from '../../core/features/review/index.ts'
import { type Candidate, findCandidate } from '../../core/library/candidate.ts'
import type { Context } from '../commands/context.ts'
import { subjectOfTab } from '../commands/subject.ts'
import { showInfo } from '../dialogs/notifications.ts'
import { activeTab, allTabs, closeTabs, onDidChangeTabs, setContextKey } from '../editor/tabs.ts'
import { carryUnsavedEdits } from './on-screen.ts'
import { showCandidate } from './show.ts'

/** The candidates that a command in this window is settling. The command closes their tabs after it opens the next one. */
const deciding = new Set<string>()

/** If the open candidate is replaced automatically, a click within this time was meant for the previous candidate. */
const REACTION_MS = 1000
let swapped: { id: string; at: number } | undefined

export function wasJustSwappedIn({ id }: Candidate): boolean {
  return swapped?.id === id && Date.now() - swapped.at < REACTION_MS
}

export function candidateIdIn(context: Context, tab: vscode.Tab | undefined): string | undefined {
  return subjectOfTab(context, tab)?.candidateId
}

/** The pending candidate in the active tab. */
export function activeCandidate(context: Context): Candidate | undefined {
  const id = candidateIdIn(context, activeTab())
  return context.model.pending.find((candidate) => candidate.id === id)
}

export function isDecidingActive(context: Context): boolean {
  return deciding.has(candidateIdIn(context, activeTab()) ?? '')
}

export async function stepThroughQueue(context: Context, step: 1 | -1): Promise<void> {
  const { pending } = context.model
  const current = activeCandidate(context)
  const next = current ? pending.at((pending.indexOf(current) + step) % pending.length) : pending.at(step === 1 ? 0 : -1)
  if (!next) return showInfo(t('No candidate is waiting.'))
  // The reasons and the rest of the queue are in the side bar.
  if (!current) await vscode.commands.executeCommand('skillDesk.skills.focus', { preserveFocus: true })
  await showCandidate(context, next)
}

/** Runs `decide`, then closes the tabs of the settled candidates. If one of them was active, opens the next candidate. */
export async function settleAndAdvance<T>(context: Context, candidates: Candidate[], decide: () => Promise<T>): Promise<T> {
  const { model } = context
  const ids = candidates.map(({ id }) => id)
  const readingId = candidateIdIn(context, activeTab())
  const position = model.pending.findIndex(({ id }) => id === readingId)
  const [reading, ...later] = position < 0 ? [] : model.pending.slice(position)
  for (const id of ids) deciding.add(id)
  try {
    return await decide()
  } finally {
    // This also runs after a refusal, because another window or process may have settled the candidate first.
    await model.refresh('pending')
    const waiting = new Map(model.pending.map((candidate) => [candidate.id, candidate]))
    const settled = new Set(ids.filter((id) => !waiting.has(id)))
    const next = later.map(({ id }) => waiting.get(id)).find(Boolean) ?? model.pending[0]
    const hasLeft = reading && settled.has(reading.id) && candidateIdIn(context, activeTab()) === reading.id
    if (hasLeft && next) await context.guard(() => showCandidate(context, next, { preserveFocus: true }))
    await closeTabs((tab) => settled.has(candidateIdIn(context, tab) ?? ''))
    for (const id of ids) deciding.delete(id)
    // This key completes the walkthrough's step, because VS Code does not notice commands that a lens runs.
    if (settled.size > 0) setContextKey('hasDecided', true)
  }
}

/** Tells the person why the open candidate was closed. Closing its tab may have revealed another candidate. */
function explainClosing(context: Context, id: string): void {
  const uncovered = activeCandidate(context)
  if (uncovered) swapped = { id: uncovered.id, at: Date.now() }
  const { name = '', settled } = findCandidate(context.desk, id) ?? {}
  if (settled?.as === 'accepted') showInfo(t('{0} was accepted elsewhere while you had it open.', name))
  if (settled?.as === 'rejected') showInfo(t('{0} was rejected elsewhere while you had it open.', name))
}

/** Tells the drafter which candidates are open, and updates the tabs when a candidate is settled or revised elsewhere. */
export function followQueue(context: Context): void {
  let published = ''
  let known: string[] = []
  const publish = (): void => {
    const open = new Set(allTabs().map((tab) => candidateIdIn(context, tab)))
    const ids = known.filter((id) => open.has(id))
    if (ids.join() === published) return
    published = ids.join()
    void context.guard(() => publishOpenCandidates(context.desk, ids))
  }
  const follow = async (): Promise<void> => {
    const { pending } = context.model
    const before = known
    known = pending.map(({ id }) => id)
    const waiting = new Set(known)
    const gone = new Set(before.filter((id) => !waiting.has(id) && !deciding.has(id)))
    const reading = candidateIdIn(context, activeTab()) ?? ''
    const revision = gone.has(reading) ? pending.find(({ earlier }) => earlier.includes(reading)) : undefined
    publish()
    for (const each of pending) if (gone.has(each.earlier.at(-1) ?? '')) await carryUnsavedEdits(context, each)
    if (revision) {
      swapped = { id: revision.id, at: Infinity }
      await showCandidate(context, revision, { preserveFocus: true }).finally(
        () => (swapped = { id: revision.id, at: Date.now() }),
      )
    }
    if (gone.size) await closeTabs((tab) => gone.has(candidateIdIn(context, tab) ?? ''))
    if (gone.has(reading) && !revision) explainClosing(context, reading)
  }
  context.own(
    onDidChangeTabs(publish),
    context.model.onDidChange((field) => field === 'pending' && context.guard(follow)),
  )
}
