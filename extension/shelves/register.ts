import * as vscode from 'vscode'
import { markSkill } from '../../core/library/skills/records.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import { skillActions } from '../commands/actions.ts'
import { changeEach } from '../commands/changes.ts'
import { chooseSession } from '../commands/choose-session.ts'
import type { Context } from '../commands/context.ts'
import { openOptionsOf, skillsFrom } from '../commands/subject.ts'
import { chooseFolder, requireTrust } from '../editor/workspace.ts'
import { followExplorerRenames } from './explorer-renames.ts'
import { deleteSkills, disableSkills, enableSkills, moveSkills } from './move.ts'

type SkillCommand = (context: Context, skills: [Skill, ...Skill[]]) => Thenable<unknown>

function marking(marks: Parameters<typeof markSkill>[2]): SkillCommand {
  return async ({ desk, model }, skills) => {
    await changeEach(skills, (skill) => {
      if (marks.loadWhenRelevant) requireTrust(skill)
      return markSkill(desk, skill.path, marks)
    })
    await model.refresh('records')
  }
}

const COMMANDS: Record<string, SkillCommand> = {
  moveToUser: (context, skills) => moveSkills(context, skills, { shelf: 'user' }),
  moveToProject: async (context, skills) => moveSkills(context, skills, { shelf: 'project', cwd: await chooseFolder() }),
  moveToSession: async (context, skills) =>
    moveSkills(context, skills, { shelf: 'session', sessionId: await chooseSession(context) }),
  pin: marking({ pinned: true }),
  unpin: marking({ pinned: undefined }),
  loadWhenRelevant: marking({ loadWhenRelevant: true }),
  loadOnRequest: marking({ loadWhenRelevant: undefined }),
  newFile: async (context, [skill]) => (await import('./files.ts')).newFile(context, skill),
  reveal: async (_context, [skill]) => (await import('./files.ts')).reveal(skill),
  disable: disableSkills,
  enable: enableSkills,
  delete: deleteSkills,
}

export function registerShelves(context: Context): void {
  followExplorerRenames(context)
  context.command('open', async (...args) => {
    const [{ path }] = await skillsFrom(context, args)
    await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(path), { preview: true, ...openOptionsOf(args) })
  })
  for (const [name, run] of Object.entries(COMMANDS)) {
    context.command(name, async (...args) =>
      run(context, await skillsFrom(context, args, (skill) => skillActions(context.model, skill).includes(name))),
    )
  }
}
