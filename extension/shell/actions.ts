import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Skill } from '../../core/library/skill.ts'
import { HOST_CODE_FILE } from '../../core/library/skill-code.ts'
import type { Candidate } from '../../core/review/candidate.ts'
import type { Model } from '../model/model.ts'
import type { Context } from './context.ts'

/**
 * The names of the commands that apply to a skill, the main one first. A tree row's `contextValue` lists them,
 * and the menus in package.json test for them.
 */
export function skillActions(model: Model, skill: Skill): string[] {
  const marks = model.records.get(skill.path)
  if (marks?.disabledFrom) return ['open', 'enable', 'history', 'delete', 'purge']
  const { shelf } = skill.root
  return applicable({
    reviewAgentWrite: marks?.unreviewedSince !== undefined,
    open: true,
    history: true,
    inspectTool: skill.folder !== undefined && existsSync(join(skill.folder, HOST_CODE_FILE)),
    moveToUser: shelf !== 'user',
    moveToProject: shelf !== 'project',
    moveToSession: shelf !== 'session',
    [marks?.pinned ? 'unpin' : 'pin']: true,
    [marks?.loadWhenRelevant ? 'loadOnRequest' : 'loadWhenRelevant']: skill.fields?.modelInvocable === true,
    merge: skill.fields !== undefined,
    renameSkill: true,
    disable: true,
    delete: true,
    purge: true,
  })
}

export function candidateActions(candidate: Candidate): string[] {
  return applicable({
    diff: true,
    accept: true,
    keepForSession: candidate.evidence.length > 0 && candidate.kind !== 'promote',
    acceptForProject: true,
    reject: true,
    revise: true,
    showSourceTurn: candidate.evidence.length > 0,
    purge: true,
  })
}

/** The title of `skillDesk.<name>` in the manifest, in the editor's language. */
export function titleOf({ extension }: Context, name: string): string {
  const { contributes } = extension.extension.packageJSON as { contributes: { commands: { command: string; title: string | { value: string } }[] } }
  const title = contributes.commands.find(({ command }) => command === `skillDesk.${name}`)?.title ?? name
  return typeof title === 'string' ? title : title.value
}

function applicable(conditions: Record<string, boolean>): string[] {
  return Object.keys(conditions).filter((name) => conditions[name])
}
