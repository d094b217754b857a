import * as vscode from 'vscode'
import { describeState } from '../../core/injection/describe.ts'
import { type InjectionReport, type SkillReport } from '../../core/injection/report.ts'
import type { Skill } from '../../core/library/skill.ts'
import { MAX_INJECTED_SKILLS } from '../../core/limits.ts'
import { t } from '../../core/messages.ts'
import type { SelectionChange } from '../../core/selection/change-selection.ts'
import type { Context } from '../shell/context.ts'
import { isLong, noteOnLength, refillOnTyping, shortList } from '../shell/long-list.ts'
import { separator } from '../shell/pick.ts'
import { plainLabel } from '../shell/plain-text.ts'
import { facts } from '../shell/wording.ts'
import { isTrusted } from '../shell/workspace.ts'
import { injectionOf } from './state.ts'
import { applyChange } from './toggle.ts'

const MAX_DESCRIPTION_CHARS = 140

interface Row extends vscode.QuickPickItem {
  /** Stays the same while the rows are built anew. A separator has none. */
  key?: string
  /** Whether the row is ticked in the stored selection. */
  picked?: boolean
  /** What it means that the person has ticked or unticked the row. */
  change?: SelectionChange
}

interface Button extends vscode.QuickInputButton {
  run(): PromiseLike<unknown>
}

/** Ticks take effect on OK, as a change to the selection as it is then. The buttons act at once. */
export async function chooseInjected(context: Context): Promise<void> {
  const injection = injectionOf(context)
  await injection.refresh()
  const pick = vscode.window.createQuickPick<Row>()
  pick.placeholder = t('Tick up to {0} skills for every DSH session, then press Enter', MAX_INJECTED_SKILLS)
  pick.canSelectMany = true
  pick.matchOnDescription = true
  pick.keepScrollPosition = true
  pick.buttons = [
    button('eye', t('Preview What the Model Sees'), () => vscode.commands.executeCommand('skillDesk.previewModelView')),
  ]

  const toggled = (): Row[] => {
    const ticked = new Set(pick.selectedItems)
    return pick.items.filter((row) => row.key !== undefined && ticked.has(row) !== (row.picked === true))
  }
  const fill = (): void => {
    const wishes = new Map(toggled().map(({ key, picked }) => [key, !picked]))
    const offered = offeredSkills(context, injection.report)
    const listed = new Set([...offered.filter(({ path }) => wishes.get(path)), ...shortList(offered, pick.value)])
    pick.title = facts(t('Skills to Inject'), noteOnLength(offered))
    pick.items = rowsOf(context, injection.report, [...listed])
    pick.selectedItems = pick.items.filter(({ key, picked }) => wishes.get(key) ?? picked)
  }
  const accept = async (): Promise<void> => {
    const changes = toggled().flatMap(({ change }) => change ?? [])
    const add = changes.flatMap((change) => change.add ?? [])
    const remove = changes.flatMap((change) => change.remove ?? [])
    pick.busy = true
    try {
      if (changes.length > 0) await applyChange(context, { add, remove, mode: changes.find(({ mode }) => mode)?.mode })
      pick.hide()
    } finally {
      // After a refusal the list stays open, with the person's ticks.
      pick.busy = false
    }
  }

  fill()
  const following = injection.onDidChange(() => pick.busy || fill())
  refillOnTyping(pick, () => isLong(context.model.library.skills) && fill())
  pick.onDidAccept(() => context.guard(accept))
  pick.onDidTriggerButton((pressed) => context.guard(() => (pressed as Button).run()))
  pick.onDidTriggerItemButton(({ button: pressed }) => context.guard(() => (pressed as Button).run()))
  pick.onDidHide(() => {
    following.dispose()
    pick.dispose()
  })
  pick.show()
}

function offeredSkills({ model }: Context, { skills }: InjectionReport): Skill[] {
  const selected = new Set(skills.map(({ path }) => path))
  return model.library.skills.filter((skill) => skill.fields && !selected.has(skill.path) && isTrusted(skill))
}

function rowsOf(context: Context, { mode, skills }: InjectionReport, offered: Skill[]): Row[] {
  const modeRow: Row = {
    key: 'mode',
    label: t('Only at the start of new sessions'),
    description: 'start-only',
    detail: t('Unticked is each-prompt: in every request, so open sessions follow at once.'),
    picked: mode === 'start-only',
    change: { mode: mode === 'each-prompt' ? 'start-only' : 'each-prompt' },
  }
  return [
    ...group(t('Mode'), [modeRow]),
    ...group(
      t('Injected'),
      skills.map((skill) => selectedRow(context, skill)),
    ),
    ...group(t('Project'), offered.filter(({ root }) => root.shelf === 'project').map(offeredRow)),
    ...group(t('User'), offered.filter(({ root }) => root.shelf === 'user').map(offeredRow)),
  ]
}

function selectedRow(context: Context, skill: SkillReport): Row {
  const { name, path, state, cause, reason } = skill
  const review = button('diff', t('Review Change'), () =>
    vscode.commands.executeCommand('skillDesk.reviewInjectedChange', { path }),
  )
  return {
    key: path ?? name,
    label: plainLabel(name),
    description: plainLabel(describeState(skill)),
    detail: reason ? `$(${cause === 'other-project' ? 'info' : 'warning'}) ${plainLabel(reason)}` : undefined,
    picked: true,
    change: { remove: [name] },
    buttons: [
      ...(cause === 'changed' ? [review] : []),
      ...(state === 'ready' || cause === 'other-project' ? [] : [button('refresh', t('Retry'), () => applyChange(context, {}))]),
      button('close', t('Remove'), () => applyChange(context, { remove: [name] })),
    ],
  }
}

function offeredRow({ name, description, path }: Skill): Row {
  const start = plainLabel(description.slice(0, MAX_DESCRIPTION_CHARS).toWellFormed())
  return { key: path, label: name, description: start, change: { add: [{ path }] } }
}

function group(label: string, rows: Row[]): Row[] {
  return rows.length > 0 ? [separator(label), ...rows] : []
}

function button(icon: string, tooltip: string, run: Button['run']): Button {
  return { iconPath: new vscode.ThemeIcon(icon), tooltip, run }
}
