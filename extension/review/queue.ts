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

/** Candidates that a command of this window is settling. It closes their tabs itself, once the next one is open. */
const deciding = new Set<string>()

/** A click that comes this soon after another candidate took the place of the open one, unasked, was meant for that one. */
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

/** Runs `decide`, then closes what it settled. Where the person was reading one of those, the next candidate opens. */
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
    // Also after a refusal, which may say that another window or process has settled it first.
    await model.refresh('pending')
    const waiting = new Map(model.pending.map((candidate) => [candidate.id, candidate]))
    const settled = new Set(ids.filter((id) => !waiting.has(id)))
    const next = later.map(({ id }) => waiting.get(id)).find(Boolean) ?? model.pending[0]
    const hasLeft = reading && settled.has(reading.id) && candidateIdIn(context, activeTab()) === reading.id
    if (hasLeft && next) await context.guard(() => showCandidate(context, next, { preserveFocus: true }))
    await closeTabs((tab) => settled.has(candidateIdIn(context, tab) ?? ''))
    for (const id of ids) deciding.delete(id)
    // It ticks the walkthrough's step. VS Code does not see which command a lens runs.
    if (settled.size > 0) setContextKey('hasDecided', true)
  }
}

/** For a candidate that left the queue while the person was reading it. Closing its tab may have uncovered another. */
function explainClosing(context: Context, id: string): void {
  const uncovered = activeCandidate(context)
  if (uncovered) swapped = { id: uncovered.id, at: Date.now() }
  const { name = '', settled } = findCandidate(context.desk, id) ?? {}
  if (settled?.as === 'accepted') showInfo(t('{0} was accepted elsewhere while you had it open.', name))
  if (settled?.as === 'rejected') showInfo(t('{0} was rejected elsewhere while you had it open.', name))
}

/** Keeps tabs and queue in step: tells the drafter what is open, and follows what others settle or revise. */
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
    context.model.onDidChange((part) => part === 'pending' && context.guard(follow)),
  )
}
