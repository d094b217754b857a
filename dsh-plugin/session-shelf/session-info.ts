import { existsSync, rmSync, statSync } from 'node:fs'
import { listPending } from '../../core/review/candidate.ts'
import { sessionFolder } from '../../core/library/roots.ts'
import { maskExcerpt } from '../../core/secrets/mask.ts'
import { secretsIn } from '../../core/secrets/mask-json.ts'
import { readSessionInfo, saveSessionInfo } from '../../core/shelves/sessions.ts'
import { type Desk, statePath } from '../../core/state/desk.ts'
import { listFolder } from '../../core/state/files.ts'
import type { Context, Session } from '../runtime/dsh-types.ts'
import { eventsOf } from '../runtime/dsh-versions.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { isSubagent, readTurns } from '../runtime/turns.ts'
import { isPrivate } from '../usage/prompt.ts'

/** A skill may be kept for a session long after its end, so the newest sessions are described even without a shelf. */
const MAX_WITHOUT_SHELF = 200

/** Keeps what the editor's tree shows of each session: its title, its folder and when it was last used. */
export function keepSessionInfo(ctx: Context, runtime: Runtime): void {
  const { desk } = runtime

  async function save(session: Session, newTitle: string | undefined): Promise<void> {
    const agent = ctx.agents.get(session.id)
    // DSH makes a title from the first prompt, which may hold a recipe's inputs, or a secret that the title cuts or parts from its label.
    const title =
      newTitle !== undefined && agent && !(await isPrivate(ctx, agent))
        ? maskExcerpt(newTitle, secretsIn(readTurns(eventsOf(session)).turns.map(({ request }) => request)))
        : undefined
    const known = readSessionInfo(desk, session.id)
    saveSessionInfo(desk, session.id, {
      title: title ?? known?.title,
      cwd: session.header.cwd,
      lastActiveAt: new Date().toISOString(),
    })
    if (!known) forgetOldSessions(desk)
  }

  ctx.on('session/event', (session, { type, data }: { type: string; data: unknown }) => {
    if ((type !== 'turn/end' && type !== 'session/title') || isSubagent(session.header)) return
    void runtime.guardAsync('describing a session', () => save(session, (data as { title?: string }).title))
  })
}

export function forgetOldSessions(desk: Desk): void {
  const files = listFolder(statePath(desk, 'sessions'))
    .filter((name) => name.endsWith('.json'))
    .map((name) => statePath(desk, 'sessions', name))
  if (files.length <= MAX_WITHOUT_SHELF) return
  const inEvidence = new Set(
    listPending(desk).flatMap(({ evidence }) => evidence.map(({ sessionId }) => sessionFolder(desk, sessionId))),
  )
  const spare = files
    .filter((file) => {
      const folder = file.slice(0, -'.json'.length)
      return !inEvidence.has(folder) && !existsSync(folder)
    })
    .map((file) => ({ file, at: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
  for (const { file } of spare.sort((a, b) => b.at - a.at).slice(MAX_WITHOUT_SHELF)) rmSync(file, { force: true })
}
