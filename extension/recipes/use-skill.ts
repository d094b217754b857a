import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { keepsFromAgent } from '../../core/library/status.ts'
import { causeOf } from '../../core/text/front-matter/finding.ts'
import { readInputs } from '../../core/text/recipes/inputs.ts'
import { recipePrompt } from '../../core/text/recipes/prompt.ts'
import type { Context } from '../commands/context.ts'
import { skillsFrom } from '../commands/subject.ts'
import { showInfo } from '../dialogs/notifications.ts'
import { askForInputs } from './form.ts'

export async function useSkill(context: Context, args: unknown[]): Promise<void> {
  const { model } = context
  const [{ name, path, fields, error }] = await skillsFrom(
    context,
    args.slice(0, 1),
    (skill) => skill.fields?.userInvocable === true && !model.statusesOf(skill).some(keepsFromAgent),
  )
  if (!fields) throw new Refusal('invalid', t('DSH would not load {0}: {1}', name, causeOf(error?.message ?? '')))
  if (!fields.userInvocable) throw new Refusal('invalid', t('{0} has "user-invocable: false", so a prompt cannot name it.', name))
  if (model.records.get(path)?.disabledFrom) throw new Refusal('invalid', t('{0} is disabled. Enable it first.', name))
  const winner = model.library.hiddenBy.get(path)
  if (winner) throw new Refusal('name-taken', t('A prompt that names {0} would load {1} instead.', name, winner.path))
  const { inputs, faults } = readInputs(fields.metadata)
  if (faults[0]) throw new Refusal('invalid', t('The inputs of {0} must be corrected first. {1}', name, faults[0].message))

  await vscode.env.clipboard.writeText(recipePrompt(name, inputs, await askForInputs(name, inputs)))
  showInfo(t('The prompt for {0} is on the clipboard. Paste it into DSH.', name))
}
