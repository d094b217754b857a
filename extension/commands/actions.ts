import { candidateHasCode } from '../../core/features/tool-skills/index.ts'
import type { Candidate } from '../../core/library/candidate.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import type { Desk } from '../../core/store/desk.ts'
import type { Model } from '../model/model.ts'
import type { Context } from './context.ts'

interface Manifest {
  contributes: { commands: { command: string; title: string | { value: string } }[] }
}

/**
 * The names of the commands that apply to a skill, the main one first. A tree row's `contextValue` lists them,
 * and the menus in package.json test for them.
 */
export function skillActions(model: Model, skill: Skill): string[] {
  const marks = model.records.get(skill.path)
  if (marks?.disabledFrom) return ['open', 'enable', 'history', 'delete', 'purge']
  const { shelf } = skill.root
  const tool = model.tools.get(skill.path)
  return applicable({
    reviewAgentWrite: marks?.unreviewedSince !== undefined,
    open: true,
    approveTool: tool?.actions.includes('approve') === true,
    repair: model.suspects.has(skill.path),
    history: true,
    useSkill: skill.fields?.userInvocable === true,
    inspectTool: tool !== undefined,
    ...Object.fromEntries(tool?.actions.map((action) => [action === 'reject' ? 'rejectCode' : `${action}Tool`, true]) ?? []),
    ...evidenceActions(skill.fields !== undefined),
    showOutcomes: true,
    moveToUser: shelf !== 'user',
    moveToProject: shelf !== 'project',
    moveToSession: shelf !== 'session',
    [marks?.pinned ? 'unpin' : 'pin']: true,
    [marks?.loadWhenRelevant ? 'loadOnRequest' : 'loadWhenRelevant']: skill.fields?.modelInvocable === true,
    merge: skill.fields !== undefined,
    renameSkill: true,
    newFile: skill.folder !== undefined,
    reveal: true,
    export: true,
    disable: true,
    delete: true,
    purge: true,
  })
}

export function candidateActions(desk: Desk, candidate: Candidate): string[] {
  const hasCode = candidateHasCode(desk, candidate)
  return applicable({
    diff: true,
    inspectTool: hasCode,
    approveTool: hasCode,
    accept: !hasCode,
    keepForSession: !hasCode && canKeepForSession(candidate),
    acceptForProject: !hasCode,
    acceptForUser: !hasCode && candidate.shelf === 'project',
    reject: true,
    revise: true,
    ...evidenceActions(true),
    showSourceTurn: candidate.evidence.length > 0,
    purge: true,
  })
}

export function canKeepForSession({ evidence, kind }: Candidate): boolean {
  return evidence.length > 0 && kind !== 'promote'
}

export function canBeInjected({ records }: Model, { fields, root, path }: Skill): boolean {
  return fields !== undefined && root.shelf !== 'session' && !records.get(path)?.disabledFrom
}

/** The title of `skillDesk.<name>` in the manifest, in the editor's language. */
export function titleOf({ extension }: Context, name: string): string {
  const { contributes } = extension.extension.packageJSON as Manifest
  const title = contributes.commands.find(({ command }) => command === `skillDesk.${name}`)?.title ?? name
  return typeof title === 'string' ? title : title.value
}

function evidenceActions(loads: boolean): Record<string, boolean> {
  return { test: loads, showTriggers: loads, writeCases: loads }
}

function applicable(conditions: Record<string, boolean>): string[] {
  return Object.keys(conditions).filter((name) => conditions[name])
}
