import { existsSync, statSync } from 'node:fs'
import { listPending } from '../../core/library/candidate.ts'
import { readTurns } from '../../core/library/sessions/turn.ts'
import { sessionFolder } from '../../core/library/skills/roots.ts'
import { PURGED_TITLE, readSessionInfo, saveSessionInfo } from '../../core/library/skills/session-info.ts'
import { type Desk, statePath } from '../../core/store/desk.ts'
import { listFolder, removeFile } from '../../core/store/files.ts'
import { withoutRunValues } from '../../core/text/secrets/placeholders.ts'
import type { Context, Session } from '../dsh-versions/dsh-types.ts'
import { eventsOf, folderOf, titleIn } from '../dsh-versions/index.ts'
import { isPrivate } from '../recipes/privacy.ts'
import { mask } from '../runtime/masking.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { busySubagentsOf, isSubagent } from '../runtime/subagents.ts'

/** How many sessions without a shelf keep their info. A skill may be kept for a session long after the session ended. */
const MAX_WITHOUT_SHELF = 200

/** Keeps what the editor's tree shows of each session: its title, its folder and when it was last used. */
export function keepSessionInfo(ctx: Context, runtime: Runtime): void {
  const { desk } = runtime
  const retitled = new WeakSet<Session>()

  async function save(session: Session): Promise<void> {
    if (isSubagent(session.header)) return
    const agent = ctx.agents.get(session.id)
    const cwd = folderOf(ctx, session)
    // A busy subagent may still load a recipe, so the title waits for the turn that its report starts.
    const isSettled = agent !== undefined && busySubagentsOf(ctx, agent).length === 0
    const isTitleDue = isSettled && (retitled.delete(session) || readSessionInfo(desk, session.id)?.title === undefined)
    const title = isTitleDue && !(await isPrivate(ctx, runtime, agent)) ? await maskedTitleOf(runtime, session) : undefined
    const known = readSessionInfo(desk, session.id)
    saveSessionInfo(desk, session.id, {
      title: known?.title === PURGED_TITLE ? PURGED_TITLE : (title ?? known?.title),
      cwd,
      lastActiveAt: new Date().toISOString(),
    })
    if (!known) forgetOldSessions(desk)
  }

  runtime.onTurnEnd(ctx, save)
  ctx.on('session/event', (session, event) => {
    if (titleIn(event) === undefined) return
    retitled.add(session)
    // DSH makes the title from the prompt when the turn starts. Wait for the turn's end to know that no recipe ran.
    if (!runtime.turnsUnderWay.has(session)) void runtime.guardAsync('describing a session', () => save(session))
  })
}

/** A title may hold only part of a secret, or a secret without its label, so it is masked with the session's secrets. */
async function maskedTitleOf(runtime: Runtime, session: Session): Promise<string | undefined> {
  const events = eventsOf(session)
  const title = events.map(titleIn).findLast(Boolean)
  if (!title) return undefined
  // Search the requests again, to include secrets that are too plain to be masked in other turns.
  const requests = (await readTurns({ header: session.header, events })).turns.map(({ request }) => request)
  const secrets = [...(await mask('secretsIn', requests)), ...(await runtime.secretsOf(session))]
  return withoutRunValues(await mask('maskExcerpt', title, secrets))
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
  for (const { file } of spare.sort((a, b) => b.at - a.at).slice(MAX_WITHOUT_SHELF)) removeFile(file)
}
