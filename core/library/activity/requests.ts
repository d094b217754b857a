import { renameSync } from 'node:fs'
import * as z from 'zod/mini'
import { type Desk, statePath } from '../../store/desk.ts'
import { listFolder, removeFile, unlessMissing } from '../../store/files.ts'
import { Id, ID_NAME, newId } from '../../store/ids.ts'
import { transact } from '../../store/journal/transaction.ts'
import { isAlive } from '../../store/processes.ts'
import { readState, writeState } from '../../store/state-file.ts'

/** What the editor and the CLI can ask of the plugin. Only the plugin calls a model or runs a tool. Mask any text first. */
const Ask = z.discriminatedUnion('type', [
  // With `turnId`, the plugin made this request itself, for a saved turn that it has not finished drafting from.
  z.strictObject({
    type: z.literal('draft'),
    sessionId: z.string(),
    turn: z.optional(z.int()),
    turnId: z.optional(Id),
    unattended: z.optional(z.boolean()),
    /** What the person wants kept. */
    hint: z.optional(z.string()),
    /** What the person said in the turns that wait to be judged, as one line. */
    said: z.optional(z.string()),
    /** Set by Learn from Past Sessions: in how many sessions this came up, and the hashed ids of those messages. */
    past: z.optional(z.strictObject({ sessions: z.int(), messageIds: z.array(z.string()) })),
  }),
  z.strictObject({ type: z.literal('revise'), candidateId: Id, instruction: z.string(), writesCases: z.optional(z.boolean()) }),
  z.strictObject({
    type: z.literal('evolve'),
    kind: z.enum(['merge', 'split', 'replace', 'compose']),
    skills: z.array(z.strictObject({ path: z.string() })),
    instruction: z.optional(z.string()),
  }),
  z.strictObject({ type: z.literal('improve'), kind: z.enum(['repair', 'cases']), path: z.string() }),
  z.strictObject({ type: z.enum(['start-tool', 'stop-tool']), path: z.string() }),
])
export type Ask = z.infer<typeof Ask>

const StoredRequest = z.strictObject({
  id: Id,
  at: z.iso.datetime(),
  ask: Ask,
  /** How many times a DSH process has started this request. */
  tries: z.optional(z.int()),
  /** The earliest time to start: the model was busy, or the conversation may go on. */
  notBefore: z.optional(z.iso.datetime()),
  /** The DSH profiles that do not have the model that the request needs. */
  lackedBy: z.optional(z.array(z.string())),
})
export type Progress = Pick<z.infer<typeof StoredRequest>, 'tries' | 'notBefore' | 'lackedBy'>

export interface Request extends z.infer<typeof StoredRequest> {
  /** The DSH process that is working on the request. Undefined while the request waits. */
  claimedBy: number | undefined
}

/** Stores a request for the plugin. With `claimed`, this process claims it at once. */
export function leaveRequest(desk: Desk, ask: Ask, { claimed = false, delayMs = 0 } = {}): Promise<Request> {
  const notBefore = delayMs > 0 && { notBefore: new Date(Date.now() + delayMs).toISOString() }
  const request = { id: newId(), at: new Date().toISOString(), ask, ...notBefore }
  return transact(desk, () => {
    writeState(desk, statePath(desk, 'requests', claimed ? claimedName(request.id) : `${request.id}.json`), request)
    return { ...request, claimedBy: claimed ? process.pid : undefined }
  })
}

/** Oldest first. */
export function listRequests(desk: Desk): Request[] {
  return listFolder(statePath(desk, 'requests'), ID_NAME)
    .flatMap((name) => {
      const request = readState(desk, statePath(desk, 'requests', name), StoredRequest)
      return request ? { ...request, claimedBy: ownerOf(name) } : []
    })
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
}

/** Claims a waiting request for this process. Only one process succeeds. A claim ends when its process exits. */
export function claimRequest(desk: Desk, id: string): boolean {
  const name = fileNameOf(desk, id)
  return name !== undefined && ownerOf(name) === undefined && rename(desk, name, claimedName(id))
}

/** Notes how a request that this process has claimed is going, unless it was cancelled meanwhile. */
export function noteProgress(desk: Desk, id: string, progress: Progress): Promise<void> {
  const path = statePath(desk, 'requests', claimedName(id))
  return transact(desk, () => {
    const request = readState(desk, path, StoredRequest)
    if (request) writeState(desk, path, { ...request, ...progress })
  })
}

/** Hands a claimed request back, for another process or a later try. */
export function releaseRequest(desk: Desk, id: string): void {
  rename(desk, claimedName(id), `${id}.json`)
}

/** Ends a request, done or cancelled. */
export function removeRequest(desk: Desk, id: string): void {
  const name = fileNameOf(desk, id)
  if (name !== undefined) removeFile(statePath(desk, 'requests', name))
}

function claimedName(id: string): string {
  return `${id}.${process.pid}.json`
}

function fileNameOf(desk: Desk, id: string): string | undefined {
  return listFolder(statePath(desk, 'requests'), ID_NAME).find((name) => name.split('.')[0] === id)
}

function ownerOf(name: string): number | undefined {
  const pid = Number(name.split('.')[1])
  return isAlive(pid) ? pid : undefined
}

function rename(desk: Desk, from: string, to: string): boolean {
  return (
    unlessMissing(() => {
      renameSync(statePath(desk, 'requests', from), statePath(desk, 'requests', to))
      return true
    }) ?? false
  )
}
