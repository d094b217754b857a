import { basename } from 'node:path'
import { t } from '../../core/base/messages.ts'
import { readSessionInfo, type SessionInfo } from '../../core/library/skills/session-info.ts'
import { isInside } from '../../core/store/paths.ts'
import type { Context } from '../commands/context.ts'
import { ago, joinFacts, sessionLabel } from '../dialogs/labels.ts'
import { openProjects } from '../editor/workspace.ts'
import type { Arrangement } from './arrangement.ts'
import { expandedIf, hintRow, icon, type Row } from './row.ts'
import { originOf, ShelfList } from './shelf-rows.ts'

const FOLD_AFTER_MS = 14 * 24 * 60 * 60_000

interface Session {
  sessionId: string
  info: SessionInfo | undefined
  list: ShelfList
  isLive: boolean
  isHere: boolean
  activeAt: number
}

export function sessionGroup(context: Context, arrangement: Arrangement): Row {
  const { model } = context
  const explanation = t(
    'Keep for Session gives a candidate only to the session that produced it. It is promoted when another session needs it.',
  )
  return {
    id: 'session',
    item: () => {
      const skills = model.sessions.flatMap((shelf) => shelf.skills)
      const description = new ShelfList(context, arrangement, skills, ({ shelf }) => shelf === 'session').describe()
      return { label: t('Session'), description, iconPath: icon('comment-discussion'), collapsibleState: expandedIf(true) }
    },
    children: () => {
      const sessions = listSessions(context, arrangement)
      if (sessions.length === 0) return [hintRow('session', t('Use Keep for Session to try a skill.'), explanation)]
      const shown = sessions.filter(({ list }) => list.shown.length)
      const isOld = ({ isLive, activeAt }: Session): boolean => !isLive && Date.now() - activeAt > FOLD_AFTER_MS
      const old = shown.filter(isOld)
      return [...shown.filter((session) => !isOld(session)).map(sessionRow), ...(old.length ? [olderRow(old)] : [])]
    },
  }
}

/** Lists this workspace's sessions first, then live sessions, then the most recently active. */
function listSessions(context: Context, arrangement: Arrangement): Session[] {
  const { model } = context
  const live = new Set(model.plugins.flatMap(({ liveSessions }) => liveSessions))
  const projects = openProjects()
  const shelves = new Map(model.sessions.map((shelf) => [shelf.sessionId, shelf]))
  for (const { sessionId } of model.disabled.map(({ path }) => originOf(model, path))) {
    if (sessionId !== undefined && !shelves.has(sessionId)) {
      shelves.set(sessionId, { sessionId, info: readSessionInfo(model.desk, sessionId), skills: [] })
    }
  }
  return [...shelves.values()]
    .map(({ sessionId, info, skills }): Session => {
      const list = new ShelfList(context, arrangement, skills, (root) => root.sessionId === sessionId)
      const cwd = info?.cwd
      return {
        sessionId,
        info,
        list,
        isLive: live.has(sessionId),
        isHere: cwd !== undefined && projects.some((project) => isInside(project, cwd)),
        activeAt: info ? Date.parse(info.lastActiveAt) : Math.max(...list.all.map(({ modifiedAt }) => modifiedAt)),
      }
    })
    .sort((a, b) => Number(b.isHere) - Number(a.isHere) || Number(b.isLive) - Number(a.isLive) || b.activeAt - a.activeAt)
}

function sessionRow({ sessionId, info, list, isLive, isHere, activeAt }: Session): Row {
  const id = `session/${sessionId}`
  const label = sessionLabel(sessionId, info)
  const destination = { shelf: 'session', sessionId } as const
  return {
    id,
    sessionId,
    destination,
    actions: ['draft'],
    item: () => ({
      label,
      description: joinFacts(isLive ? t('live') : ago(activeAt), info?.cwd && basename(info.cwd)),
      iconPath: isLive ? icon('circle-filled', 'charts.green') : icon('circle-outline'),
      collapsibleState: expandedIf(isHere || isLive || !info),
    }),
    tooltip: () => [label, t('Only this session and its subagents can use these skills.'), info?.cwd, sessionId],
    children: () => list.rows(id, destination),
  }
}

function olderRow(sessions: Session[]): Row {
  return {
    id: 'session/older',
    item: () => ({
      label: t('Older sessions'),
      description: String(sessions.length),
      iconPath: icon('archive'),
      collapsibleState: expandedIf(false),
    }),
    children: () => sessions.map(sessionRow),
  }
}
