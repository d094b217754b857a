import type { IncomingMessage, ServerResponse } from 'node:http'
import { readActivity } from '../../core/library/activity/activity.ts'
import { readSessionInfo } from '../../core/library/skills/session-info.ts'
import type { Desk } from '../../core/store/desk.ts'
import { folderOf, liveSession, rejectionOf } from '../dsh-versions/index.ts'
import { namesHeldBy } from '../injection/delivery.ts'
import { Registry } from '../injection/registry.ts'
import { type CurrentTurn, currentTurn } from '../runtime/current-turn.ts'
import type { PluginPart } from '../runtime/runtime.ts'
import { Feed } from './feed.ts'
import { Lines } from './line.ts'
import { LINE_ROUTE, type ServedLine } from './protocol.ts'

const HEADERS = {
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
  'cross-origin-resource-policy': 'same-origin',
}
const MAX_SESSION_ID_CHARS = 80

/** Serves the line under DSH Web's composer. */
export const web: PluginPart = {
  name: 'web',
  needs: ['agents', 'webServer'],
  mount(ctx, runtime) {
    const { desk } = runtime
    const lines = new Lines(desk)
    const registry = new Registry(ctx)
    const feed = new Feed(runtime)
    const picks = new WeakMap<CurrentTurn, string[]>()
    runtime.onSkillLoad(ctx, ({ agent, name, how }) => {
      const turn = currentTurn(agent)
      if (how !== 'picked' || !turn) return
      picks.set(turn, [...(picks.get(turn) ?? []), name])
      feed.refresh()
    })

    async function lineOf(sessionId: string | undefined): Promise<ServedLine> {
      const session = sessionId && liveSession(ctx, sessionId)
      const cwd = session ? folderOf(ctx, session) : sessionId && readSessionInfo(desk, sessionId)?.cwd
      const agent = ctx.agents.list().find(({ id }) => id === sessionId) ?? ctx.agents.list().at(-1)
      const turn = agent && agent.id === sessionId ? currentTurn(agent) : undefined
      const picked = (turn && picks.get(turn)) ?? []
      const held = (): string[] | undefined => (session ? namesHeldBy(session) : lastInjectedIn(desk, sessionId))
      return lines.lineFor({ cwds: cwd ? [cwd] : [], sessionIds: sessionId ? [sessionId] : [] }, { picked, held }, (name) =>
        registry.ask(name, agent),
      )
    }

    async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
      const { headers, method, url = '' } = request
      const rejection = rejectionOf(ctx, request)
      if (rejection !== undefined) return void response.writeHead(rejection, HEADERS).end()
      if (method !== 'GET') return void response.writeHead(405, { ...HEADERS, allow: 'GET' }).end()
      const sessionId = new URLSearchParams(url.split('?')[1]).get('session') || undefined
      if (sessionId && encodeURIComponent(sessionId).length > MAX_SESSION_ID_CHARS)
        return void response.writeHead(400, HEADERS).end()
      if (headers.accept === 'text/event-stream') {
        response.writeHead(200, { ...HEADERS, 'content-type': 'text/event-stream' }).flushHeaders()
        return feed.add(response, () => lineOf(sessionId))
      }
      const line = await runtime.guardAsync('serving the composer line', () => lineOf(sessionId))
      response.writeHead(line ? 200 : 500, { ...HEADERS, 'content-type': 'application/json' }).end(JSON.stringify(line))
    }

    const reread = (): void => {
      lines.forget()
      feed.refresh()
    }
    ctx.effect(() => ctx.webServer.register({ kind: 'exact', path: LINE_ROUTE, handler: serve }))
    ctx.effect(() => () => feed.close())
    runtime.onLibraryChange(ctx, reread)
    ctx.on('skills/change', reread)
    runtime.onStateChange(ctx, 'revision.json', () => feed.refresh())
    runtime.onStateChange(ctx, 'selection.json', reread)
    ctx.on('tools/change', () => feed.refresh())
    // A skill from DSH's registry may have changed state during the turn.
    ctx.on('agent/status', ({ status }) => {
      if (status === 'idle') feed.refresh()
    })
  },
}

/** Reads the injected skills from the activity log, for a conversation that DSH shows but has not resumed. */
function lastInjectedIn(desk: Desk, sessionId: string | undefined): string[] | undefined {
  const lines = sessionId === undefined ? [] : readActivity(desk).filter((line) => line.sessionId === sessionId)
  return lines.length > 0 ? (lines.findLast(({ outcome }) => outcome === 'injected')?.skills ?? []) : undefined
}
