import * as vscode from 'vscode'
import * as z from 'zod/mini'
import { t } from '../../core/base/messages.ts'
import { createSkill, fromTemplate, TEMPLATE_KINDS, type TemplateKind } from '../../core/features/shelves/index.ts'
import { type Destination, rootFor } from '../../core/library/changes/placement.ts'
import { faultOfName, requireSkillName } from '../../core/text/front-matter/skill-name.ts'
import type { Context } from '../commands/context.ts'
import { orCancel } from '../dialogs/notifications.ts'
import { plainLabel, plainMessage } from '../dialogs/plain-text.ts'
import { chooseFolder, workspaceFolders } from '../editor/workspace.ts'

/** A key binding can give any of the answers beforehand. */
const Answers = z.catch(
  z.partial(
    z.object({
      template: z.enum(TEMPLATE_KINDS),
      shelf: z.enum(['user', 'project']),
      name: z.string(),
      description: z.string().check(z.minLength(1)),
    }),
  ),
  {},
)

export async function newSkill(context: Context, given: unknown): Promise<string> {
  const answers = Answers.parse(given)
  const template = answers.template ?? (await askTemplate())
  const shelf = answers.shelf ?? (await askShelf())
  const destination: Destination = shelf === 'user' ? { shelf } : { shelf, cwd: await chooseFolder() }
  const name = answers.name ?? (await askName(context, destination))
  requireSkillName(name)
  const description = answers.description ?? (await askDescription())
  const { path } = (await createSkill(context.desk, destination, fromTemplate(template, name, description))).skills[0]!
  await vscode.window.showTextDocument(vscode.Uri.file(path), { preview: false })
  return path
}

async function askTemplate(): Promise<TemplateKind> {
  const items: (vscode.QuickPickItem & { template: TemplateKind })[] = [
    { template: 'steps', label: `$(list-ordered) ${t('Steps')}`, detail: t('Instructions that the agent follows.') },
    {
      template: 'recipe',
      label: `$(symbol-parameter) ${t('Recipe')}`,
      detail: t('Steps with inputs, which Use Skill asks for in a form.'),
    },
    {
      template: 'tool',
      label: `$(tools) ${t('Tool')}`,
      detail: t('Steps with code that the agent can call, once you have approved it.'),
    },
  ]
  return (await orCancel(vscode.window.showQuickPick(items, { title: t('New Skill'), placeHolder: t('Choose a template') })))
    .template
}

async function askShelf(): Promise<'user' | 'project'> {
  if (workspaceFolders().length === 0) return 'user'
  const items = [
    { shelf: 'user' as const, label: t('User'), detail: t('For all your DSH sessions.') },
    { shelf: 'project' as const, label: t('Project'), detail: t('For sessions in this project. It can be committed with it.') },
  ]
  return (await orCancel(vscode.window.showQuickPick(items, { title: t('New Skill'), placeHolder: t('Choose a shelf') }))).shelf
}

async function askName({ desk, model }: Context, destination: Destination): Promise<string> {
  const root = rootFor(desk, destination)
  const name = await orCancel(
    vscode.window.showInputBox({
      title: t('New Skill'),
      prompt: t('A name in lowercase letters, digits and hyphens'),
      placeHolder: 'release-notes',
      ignoreFocusOut: true,
      validateInput(typed) {
        const holder = model.skills.find((skill) => skill.name === typed.trim() && skill.root.path === root.path)
        const fault = holder
          ? t('There is already a skill named {0}, at {1}.', holder.name, holder.path)
          : faultOfName(typed.trim())
        return fault && plainLabel(plainMessage(fault))
      },
    }),
  )
  return name.trim()
}

async function askDescription(): Promise<string> {
  const description = await orCancel(
    vscode.window.showInputBox({
      title: t('New Skill'),
      prompt: t('What it does and when to use it. The model chooses the skill by this alone.'),
      placeHolder: t('Writes release notes from merged changes. Use when preparing a release.'),
      ignoreFocusOut: true,
      validateInput: (typed) => (typed.trim() === '' ? t('DSH does not load a skill without a description.') : undefined),
    }),
  )
  return description.trim()
}
