import { basename } from 'node:path'
import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import type { Use } from '../../core/library/activity/uses.ts'
import type { CandidateKind } from '../../core/library/candidate.ts'
import type { Root } from '../../core/library/skills/roots.ts'
import type { SessionInfo } from '../../core/library/skills/session-info.ts'

let timeFormat: Intl.DateTimeFormat | undefined

export function kindLabel(kind: CandidateKind): string {
  switch (kind) {
    case 'new':
      return t('new')
    case 'update':
      return t('update')
    case 'promote':
      return t('promote')
    case 'merge':
      return t('merge')
    case 'split':
      return t('split')
    case 'replace':
      return t('replace')
    case 'compose':
      return t('compose')
  }
}

export function useLabel(how: Use['how']): string {
  switch (how) {
    case 'injected':
      return t('Injected')
    case 'loaded':
      return t('Loaded by the model')
    case 'invoked':
      return t('Loaded by name')
    case 'picked':
      return t('Picked')
  }
}

/** How often a skill was used in each way. */
export function describeWays(uses: Use[]): string {
  const ways = new Set(uses.map(({ how }) => how))
  return joinFacts(...[...ways].map((way) => `${useLabel(way)} ×${uses.filter(({ how }) => how === way).length}`))
}

export function shelfLabel({ shelf, project }: Root): string {
  if (shelf === 'project') return t('Project shelf of {0}', basename(project ?? ''))
  return shelf === 'session' ? t('Session shelf') : t('User shelf')
}

/** A relative time that is short enough for a tree row. */
export function ago(time: string | number): string {
  const minutes = Math.floor((Date.now() - new Date(time).getTime()) / 60_000)
  if (minutes < 1) return t('just now')
  if (minutes < 60) return t('{0}m ago', minutes)
  return minutes < 24 * 60 ? t('{0}h ago', Math.floor(minutes / 60)) : t('{0}d ago', Math.floor(minutes / (24 * 60)))
}

/** Joins the non-empty items for a row's description. */
export function joinFacts(...items: (string | undefined | false)[]): string {
  return items.filter(Boolean).join(' · ')
}

export function sessionLabel(sessionId: string, info: SessionInfo | undefined): string {
  return info?.title || t('Session {0}', sessionId.slice(-8))
}

export function timeLabel(time: string): string {
  timeFormat ??= new Intl.DateTimeFormat(vscode.env.language, { dateStyle: 'medium', timeStyle: 'short' })
  return timeFormat.format(new Date(time))
}
