import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import type { RecipeInput } from '../../core/text/recipes/inputs.ts'
import { faultOfInput, type InputValue } from '../../core/text/recipes/prompt.ts'
import { plainLabel, plainMessage } from '../dialogs/plain-text.ts'

const BACK = Symbol('back')
type Answer = InputValue | typeof BACK

interface Step {
  title: string
  input: RecipeInput
  /** What the person gave before going back, else the default. */
  value: InputValue | undefined
  index: number
  total: number
}

/** Shows a step until it is answered. Dismissing it ends the command quietly. */
function show(
  box: vscode.InputBox | vscode.QuickPick<vscode.QuickPickItem>,
  step: Step,
  read: () => InputValue | undefined,
): Promise<Answer> {
  // `ignoreFocusOut` keeps the box open while the person switches windows to look up a value.
  Object.assign(box, { title: step.title, step: step.index + 1, totalSteps: step.total, ignoreFocusOut: true })
  box.buttons = step.index > 0 ? [vscode.QuickInputButtons.Back] : []
  return new Promise<Answer>((resolve, reject) => {
    box.onDidAccept(() => {
      const value = read()
      if (value !== undefined) resolve(value)
    })
    box.onDidTriggerButton(() => resolve(BACK))
    box.onDidHide(() => reject(new vscode.CancellationError()))
    box.show()
  }).finally(() => box.dispose())
}

function askText(step: Step): Promise<Answer> {
  const { input } = step
  const box = vscode.window.createInputBox()
  box.value = String(step.value ?? '')
  box.prompt = plainMessage(plainLabel(input.description ?? input.name))
  box.placeholder = input.required ? input.name : t('{0} (optional)', input.name)
  box.onDidChangeValue(() => (box.validationMessage = undefined))
  return show(box, step, () => {
    box.validationMessage = faultOfInput(input, box.value)
    return box.validationMessage === undefined ? box.value : undefined
  })
}

function askYesOrNo(step: Step): Promise<Answer> {
  const { input } = step
  const box = vscode.window.createQuickPick<vscode.QuickPickItem & { value: InputValue }>()
  const mayBeLeftOut = !input.required && input.default === undefined
  box.items = [
    { label: t('Yes'), value: true },
    { label: t('No'), value: false },
    ...(mayBeLeftOut ? [{ label: t('Leave Out'), value: '' }] : []),
  ]
  box.activeItems = box.items.filter(({ value }) => value === (step.value ?? ''))
  box.placeholder = input.description ?? input.name
  return show(box, step, () => box.selectedItems[0]?.value)
}

/** Asks for each input in turn. The answers are kept nowhere but in the result. */
export async function askForInputs(skillName: string, inputs: RecipeInput[]): Promise<Map<string, InputValue>> {
  const values = new Map<string, InputValue>()
  for (let index = 0; index < inputs.length;) {
    const input = inputs[index]!
    const step = {
      title: `/${skillName}: ${input.name}`,
      input,
      value: values.get(input.name) ?? input.default,
      index,
      total: inputs.length,
    }
    const answer = await (input.type === 'boolean' ? askYesOrNo(step) : askText(step))
    if (answer !== BACK) values.set(input.name, answer)
    index += answer === BACK ? -1 : 1
  }
  return values
}
