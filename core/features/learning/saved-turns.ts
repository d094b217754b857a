import { utimesSync } from 'node:fs'
import * as z from 'zod/mini'
import { t } from '../../base/messages.ts'
import type { Evidence } from '../../library/candidate.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { listFolder, removeFile } from '../../store/files.ts'
import { Id, ID_NAME, isId } from '../../store/ids.ts'
import { readState, readStates, writeState } from '../../store/state-file.ts'
import type { ValueFinder } from '../../text/secrets/value-finder.ts'
import { listCandidatesSince, modifiedAt } from './recent-candidates.ts'

const KEPT_MS = 30 * 24 * 60 * 60_000

const SavedStep = z.strictObject({
  tool: z.string(),
  input: z.string(),
  output: z.string(),
  failed: z.boolean(),
  /** What the agent said just before the call. */
  remark: z.optional(z.string()),
})
export type SavedStep = z.infer<typeof SavedStep>

/** A turn as the drafter sees it: masked, then cut to a budget. */
const SavedTurn = z.strictObject({
  id: Id,
  at: z.iso.datetime(),
  sessionId: z.string(),
  turn: z.int(),
  cwd: z.optional(z.string()),
  /** The session's model. */
  route: z.optional(z.strictObject({ provider: z.string(), model: z.string() })),
  /** The user's requests in the turns just before. A request such as "do it" means nothing without them. */
  earlier: z.array(z.string()),
  /** The end of the conversation that was judged before. It only helps to understand this turn. */
  background: z.optional(z.array(SavedStep)),
  /** The short or unfinished turns before this one, which are judged together with it. */
  leadUp: z.optional(z.array(SavedStep)),
  project: z.optional(z.strictObject({ name: z.string(), instructions: z.string() })),
  /** The files that the agent wrote, whole. */
  written: z.optional(z.array(z.strictObject({ path: z.string(), content: z.string() }))),
  request: z.string(),
  steps: z.array(SavedStep),
  /** How many steps were cut from the middle, and the index in `steps` of the cut. */
  omitted: z.optional(z.strictObject({ count: z.int(), at: z.int() })),
  answer: z.string(),
  /** The skills that the turn loaded. */
  loaded: z.array(z.strictObject({ name: z.string(), path: z.optional(z.string()) })),
  /** The URLs that first appeared in tool output. */
  toolOnlyUrls: z.array(z.string()),
})
export type SavedTurn = z.infer<typeof SavedTurn>

export function conversationOf({
  background = [],
  leadUp = [],
  earlier,
  request,
  steps,
  answer,
  written = [],
}: SavedTurn): string {
  const ofSteps = [...background, ...leadUp, ...steps].flatMap(({ remark = '', input, output }) => [remark, input, output])
  return [...earlier, request, ...ofSteps, answer, ...written.map(({ content }) => content)].join('\n')
}

export function saveTurn(desk: Desk, turn: SavedTurn): void {
  writeState(desk, turnPath(desk, turn.id), turn)
}

/** Returns `undefined` if the turn has expired or was purged. */
export function readSavedTurn(desk: Desk, turnId: string | undefined): SavedTurn | undefined {
  return turnId !== undefined && isId(turnId) ? readState(desk, turnPath(desk, turnId), SavedTurn) : undefined
}

export async function isEvidence(desk: Desk, turnId: string): Promise<boolean> {
  const savedAt = modifiedAt(turnPath(desk, turnId))
  const candidates = savedAt === undefined ? [] : await listCandidatesSince(desk, savedAt)
  return candidates.some(({ evidence }) => evidence.some((item) => item.turnId === turnId))
}

/** Erases a turn after drafting, unless a candidate uses it as evidence. */
export async function releaseSavedTurn(desk: Desk, turnId: string): Promise<void> {
  if (!(await isEvidence(desk, turnId))) removeFile(turnPath(desk, turnId))
}

export function describeSourceTurn(desk: Desk, evidence: Evidence): string {
  const turn = readSavedTurn(desk, evidence.turnId)
  return turn ? describeTurn(turn) : `${evidence.task}\n\n${t('The rest of this turn is not kept.')}\n`
}

/** A masked turn as plain text for a person. It holds tool output, so never render it as Markdown or HTML. */
export function describeTurn(turn: SavedTurn): string {
  const indent = (text: string): string => text.replace(/^/gm, '    ')
  const describe = ({ tool, input, output, failed, remark }: SavedStep): string =>
    [remark ?? [], failed ? t('{0} (failed)', tool) : tool, indent(input), output ? ['  →', indent(output)] : []]
      .flat()
      .join('\n')
  const steps = turn.steps.flatMap((step, index) => [
    ...(index === turn.omitted?.at ? [t('({0} steps are left out here.)', turn.omitted.count)] : []),
    describe(step),
  ])
  const before = [...(turn.background ?? []), ...(turn.leadUp ?? [])].map(describe)
  const parts = [
    ...(before.length > 0 ? [`== ${t('Earlier in the conversation')} ==`, ...before] : []),
    ...[`== ${t('Request')} ==`, turn.request, `== ${t('Steps')} ==`, ...steps, `== ${t('Answer')} ==`, turn.answer],
  ]
  return `${parts.join('\n\n')}\n`
}

/** Erases each turn 30 days after its last candidate was settled, or 30 days after saving if it has no candidate. */
export async function expireSavedTurns(desk: Desk, now = Date.now()): Promise<void> {
  const cutoff = now - KEPT_MS
  const old = listFolder(statePath(desk, 'turns'), ID_NAME)
    .map((name) => statePath(desk, 'turns', name))
    .filter((path) => (modifiedAt(path) ?? now) < cutoff)
  if (old.length === 0) return
  const needed = new Set(
    (await listCandidatesSince(desk, cutoff))
      .filter(({ settled }) => !settled || Date.parse(settled.at) >= cutoff)
      .flatMap(({ evidence }) => evidence.flatMap(({ turnId }) => (turnId === undefined ? [] : turnPath(desk, turnId)))),
  )
  for (const path of old) if (!needed.has(path)) removeFile(path)
}

/** For Purge: erases turns that loaded these skills or repeat `values`, and the earlier turns quoted in these sessions. */
export function eraseQuotesInTurns(desk: Desk, sessionIds: Set<string>, skillNames: Set<string>, values: ValueFinder): void {
  for (const turn of readStates(desk, statePath(desk, 'turns'), SavedTurn)) {
    const path = turnPath(desk, turn.id)
    const withoutQuotes = { ...turn, earlier: [], background: undefined, leadUp: undefined }
    const repeatsValue = values.find(conversationOf(sessionIds.has(turn.sessionId) ? withoutQuotes : turn)).length > 0
    if (repeatsValue || turn.loaded.some(({ name }) => skillNames.has(name))) removeFile(path)
    else if (sessionIds.has(turn.sessionId) && (turn.earlier.length > 0 || turn.background || turn.leadUp)) {
      const savedAt = new Date(modifiedAt(path) ?? Date.now())
      saveTurn(desk, withoutQuotes)
      utimesSync(path, savedAt, savedAt)
    }
  }
}

function turnPath(desk: Desk, turnId: string): string {
  return statePath(desk, 'turns', `${turnId}.json`)
}
