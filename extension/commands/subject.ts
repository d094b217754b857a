import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { flatMapInSlices } from '../../core/base/slices.ts'
import { type Candidate, requireCandidate } from '../../core/library/candidate.ts'
import { candidateIdOf, SKILL_FILE } from '../../core/library/skills/locate.ts'
import { requireSkill, type Skill } from '../../core/library/skills/skill.ts'
import { isId } from '../../core/store/ids.ts'
import { pickOne } from '../dialogs/long-list.ts'
import { paramsOf } from '../editor/documents.ts'
import { pathOf } from '../editor/path-of.ts'
import { activeTab, urisOf } from '../editor/tabs.ts'
import type { Context } from './context.ts'

/**
 * The skill or candidate that a command acts on. Commands take `(subject, all?)`, because VS Code passes the clicked row and then
 * the selected rows. A subject can be given as a tree row, a `Skill`, a file's URI, a path or an id.
 */
export type Subject = { path: string; candidateId?: undefined } | { candidateId: string; path?: undefined }

export function subjectOf({ desk }: Context, argument: unknown): Subject | undefined {
  const ofPath = (path: string): Subject => {
    const candidateId = candidateIdOf(desk, path)
    return candidateId === undefined ? { path } : { candidateId }
  }
  if (typeof argument === 'string') return isId(argument) ? { candidateId: argument } : ofPath(argument)
  if (argument instanceof vscode.Uri && argument.scheme === 'file') return ofPath(pathOf(argument))
  const { path, candidateId } = (argument instanceof vscode.Uri ? paramsOf(argument) : (argument ?? {})) as Record<
    string,
    unknown
  >
  if (typeof candidateId === 'string') return { candidateId }
  return typeof path === 'string' ? ofPath(path) : undefined
}

export function subjectOfTab(context: Context, tab: vscode.Tab | undefined): Subject | undefined {
  return urisOf(tab)
    .map((uri) => subjectOf(context, uri))
    .find(Boolean)
}

/** VS Code passes an empty argument for a row that was removed or is being redrawn. The palette passes no arguments at all. */
export function isGoneRow(args: unknown[]): boolean {
  return args.length > 0 && args.flat().every((each) => each === undefined || each === null)
}

/** The subjects that a command's arguments name, else that of the active tab. */
export function subjectsOf(context: Context, args: unknown[]): Subject[] {
  if (isGoneRow(args)) throw new Refusal('changed', t('The row changed just as you clicked it. Try again.'))
  const [clicked, selected] = args
  const given = (Array.isArray(selected) && selected.length ? selected : [clicked]).flatMap(
    (each) => subjectOf(context, each) ?? [],
  )
  if (given.length) return given
  const active = subjectOfTab(context, activeTab())
  const isSkill = (path: string): boolean => path.endsWith(SKILL_FILE) || context.model.skillAt(path) !== undefined
  return active && (active.path === undefined || isSkill(active.path)) ? [active] : []
}

/** A click on a row leaves the focus in the tree, so that the keys go on working there. */
export function openOptionsOf([argument]: unknown[]): { preserveFocus: boolean } {
  return { preserveFocus: (argument as { preserveFocus?: boolean } | undefined)?.preserveFocus === true }
}

/** The skills that a command acts on. If none is given, the person picks one of the skills that pass `offered`. */
export async function skillsFrom(
  context: Context,
  args: unknown[],
  offered: (skill: Skill) => boolean = () => true,
): Promise<[Skill, ...Skill[]]> {
  const { desk, model } = context
  const [first, ...rest] = subjectsOf(context, args).flatMap(({ path }) => (path === undefined ? [] : requireSkill(desk, path)))
  if (first) return [first, ...rest]
  const skills = await flatMapInSlices(model.skills, (skill) => (offered(skill) ? [skill] : []))
  if (skills.length === 0) throw new Refusal('not-found', t('There is no skill that this applies to.'))
  return [await pickOne(skills, { placeholder: t('Which skill?') })]
}

/** The candidates that a command acts on, including settled ones. If none is given, the person picks a pending one. */
export async function candidatesFrom(context: Context, args: unknown[]): Promise<[Candidate, ...Candidate[]]> {
  const ids = new Set(subjectsOf(context, args).flatMap(({ candidateId }) => candidateId ?? []))
  const [first, ...rest] = [...ids].map((id) => requireCandidate(context.desk, id))
  if (first) return [first, ...rest]
  const choices = context.model.pending.map((candidate) => ({
    name: candidate.name,
    description: candidate.evidence[0]?.task,
    candidate,
  }))
  if (choices.length === 0) throw new Refusal('not-found', t('No candidate is waiting.'))
  return [(await pickOne(choices, { placeholder: t('Which candidate?') })).candidate]
}
