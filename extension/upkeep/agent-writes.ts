import * as vscode from 'vscode'
import { hashOf } from '../../core/base/hash.ts'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { markReviewed, readTextBeforeAgent, revertAgentWrite } from '../../core/features/upkeep/index.ts'
import { readSkillFile, type Skill } from '../../core/library/skills/skill.ts'
import { offerUndo } from '../commands/changes.ts'
import type { Context } from '../commands/context.ts'
import { openOptionsOf, skillsFrom } from '../commands/subject.ts'
import { pathOf } from '../editor/path-of.ts'
import { closeTabs, isSameUri, saveIfEdited, urisOf } from '../editor/tabs.ts'
import { requireTrust } from '../editor/workspace.ts'

/** For skills that the agent wrote straight into a root: see the change, then keep or revert it. */
export function registerAgentWrites(context: Context): void {
  const before = context.documents.define(
    'agent-write',
    ({ path }: { path: string }) => readTextBeforeAgent(context.desk, path) ?? '',
  )
  /** The hash of each text that was shown, by path. */
  const shown = new Map<string, string>()
  const leftSideOf = ({ name, path }: Skill): vscode.Uri => before.uri(`${name}.md`, { path })

  const show = async (skill: Skill, options: vscode.TextDocumentShowOptions = {}): Promise<void> => {
    shown.set(skill.path, hashOf(readSkillFile(skill.path)))
    before.refresh()
    await vscode.commands.executeCommand(
      'vscode.diff',
      leftSideOf(skill),
      vscode.Uri.file(skill.path),
      t('{0} (written by the agent)', skill.name),
      options,
    )
  }
  const settle = async (skill: Skill): Promise<void> => {
    shown.delete(skill.path)
    await closeTabs((tab) => urisOf(tab).some((uri) => isSameUri(uri, leftSideOf(skill))))
    await context.model.refresh('library', 'records')
  }
  const isUnreviewed = ({ path }: Skill): boolean => context.model.records.get(path)?.unreviewedSince !== undefined
  const command = (name: string, run: (skill: Skill, args: unknown[]) => Promise<void>): void =>
    context.command(name, async (...args) => {
      const [skill] = await skillsFrom(context, args, isUnreviewed)
      await context.model.refresh('records')
      if (!isUnreviewed(skill)) throw new Refusal('not-found', t('No write by the agent is on record for {0}.', skill.name))
      await run(skill, args)
    })

  command('reviewAgentWrite', (skill, args) => show(skill, openOptionsOf(args)))
  command('keepAgentWrite', async (skill) => {
    requireTrust(skill)
    if (shown.has(skill.path) && shown.get(skill.path) !== hashOf(readSkillFile(skill.path))) {
      await show(skill)
      throw new Refusal('changed', t('{0} changed after it was shown. Read it again.', skill.name))
    }
    await saveIfEdited(skill.path)
    await markReviewed(context.desk, skill.path)
    await settle(skill)
  })
  command('revertAgentWrite', async (skill) => {
    await saveIfEdited(skill.path)
    const entry = await revertAgentWrite(context.desk, skill.path)
    await settle(skill)
    offerUndo(t('Reverted what the agent wrote to {0}.', skill.name), [entry])
  })
  context.own(
    vscode.workspace.onDidSaveTextDocument(
      ({ uri }) => shown.has(pathOf(uri)) && shown.set(pathOf(uri), hashOf(readSkillFile(pathOf(uri)))),
    ),
  )
}
