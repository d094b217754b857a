import * as vscode from 'vscode'
import { causeOf } from '../../core/format/finding.ts'
import { t } from '../../core/messages.ts'
import { readInputs } from '../../core/recipes/inputs.ts'
import { recipePrompt } from '../../core/recipes/prompt.ts'
import { Refusal } from '../../core/refusal.ts'
import type { Context } from '../shell/context.ts'
import { showInfo } from '../shell/notify.ts'
import { skillsFrom } from '../shell/subject.ts'
import { askForInputs } from './form.ts'

export async function useSkill(context: Context, args: unknown[]): Promise<void> {
  const { model } = context
  const isDisabled = (path: string): boolean => model.records.get(path)?.disabledFrom !== undefined
  const [{ name, path, fields, error }] = await skillsFrom(
    context,
    args.slice(0, 1),
    (skill) => skill.fields?.userInvocable === true && !isDisabled(skill.path) && !model.library.hiddenBy.has(skill.path),
  )
  if (!fields) throw new Refusal('invalid', t('DSH would not load {0}: {1}', name, causeOf(error?.message ?? '')))
  if (!fields.userInvocable) throw new Refusal('invalid', t('{0} has "user-invocable: false", so a prompt cannot name it.', name))
  if (isDisabled(path)) throw new Refusal('invalid', t('{0} is disabled. Enable it first.', name))
  const winner = model.library.hiddenBy.get(path)
  if (winner) throw new Refusal('name-taken', t('A prompt that names {0} would load {1} instead.', name, winner.path))
  const {
    inputs,
    faults: [fault],
  } = readInputs(fields.metadata)
  if (fault) throw new Refusal('invalid', t('The inputs of {0} need mending first. {1}', name, fault.message))

  await vscode.env.clipboard.writeText(recipePrompt(name, inputs, await askForInputs(name, inputs)))
  showInfo(t('The prompt for {0} is on the clipboard. Paste it into DSH.', name))
}
