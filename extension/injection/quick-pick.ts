import * as vscode from 'vscode'
import { MAX_INJECTED_SKILLS } from '../../core/base/limits.ts'
import { t } from '../../core/base/messages.ts'
import { describeMode, describeState, type InjectionReport, type SkillReport } from '../../core/features/offering/index.ts'
import type { SelectionChange } from '../../core/library/selection/change-selection.ts'
import type { InjectionMode } from '../../core/library/selection/selection.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import { bodyTokensOf, measureBodies } from '../commands/body-tokens.ts'
import type { Context } from '../commands/context.ts'
import { joinFacts } from '../dialogs/labels.ts'
import { isLong, noteOnLength, refillOnTyping, shortList } from '../dialogs/long-list.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import { separator, typedRow } from '../dialogs/quick-picks.ts'
import { isTrusted } from '../editor/workspace.ts'
import { injectionOf } from './state.ts'
import { applyChange } from './toggle.ts'

const MAX_DESCRIPTION_CHARS = 140

interface Row extends vscode.QuickPickItem {
  /** Identifies the row when the rows are rebuilt. A separator has no key. */
  key?: string
  /** Whether the row is ticked in the stored selection. */
  picked?: boolean
  /** The change to apply if the person toggles the row. */
  change?: SelectionChange
}

interface Button extends vscode.QuickInputButton {
  run(): unknown
}

/** Ticks and the mode are applied on OK, as a change to the latest stored selection. A row's buttons act immediately. */
export async function chooseInjected(context: Context): Promise<void> {
  const injection = injectionOf(context)
  await injection.refresh()
  const pick = vscode.window.createQuickPick<Row>()
  pick.placeholder = t('Tick up to {0} skills for every DSH session, then press Enter', MAX_INJECTED_SKILLS)
  pick.canSelectMany = true
  pick.matchOnDescription = true
  pick.keepScrollPosition = true
  // The mode is a button and not a row, because the select-all checkbox would toggle a row too.
  let chosenMode: InjectionMode | undefined
  const mode = (): InjectionMode => chosenMode ?? injection.report.mode
  const showMode = (): void => {
    const other = mode() === 'each-prompt' ? 'start-only' : 'each-prompt'
    pick.title = joinFacts(t('Skills to Inject'), mode(), noteOnLength(offeredSkills(context, injection.report)))
    pick.buttons = [
      button('arrow-swap', t('Switch to {0}. {1}', other, describeMode(other)), () => {
        chosenMode = other
        showMode()
      }),
      button('eye', t('Preview What the Model Sees'), () => vscode.commands.executeCommand('skillDesk.previewModelView')),
    ]
  }

  const toggled = (): Row[] => {
    const ticked = new Set(pick.selectedItems)
    return pick.items.filter((row) => row.key !== undefined && ticked.has(row) !== (row.picked === true))
  }
  const fill = (): void => {
    const toggledTo = new Map(toggled().map(({ key, picked }) => [key, !picked]))
    const offered = offeredSkills(context, injection.report)
    const listed = new Set([...offered.filter(({ path }) => toggledTo.get(path)), ...shortList(offered, pick.value)])
    showMode()
    const active = pick.activeItems.map(({ key }) => key)
    pick.items = rowsOf(context, injection.report, [...listed])
    if (active.length > 0) pick.activeItems = pick.items.filter(({ key }) => key !== undefined && active.includes(key))
    pick.selectedItems = pick.items.filter(({ key, picked }) => toggledTo.get(key) ?? picked)
  }
  const accept = async (): Promise<void> => {
    const typed = typedRow(pick, toggled())
    if (typed === 'no-match') return
    const changes = [...toggled(), ...(typed ? [typed] : [])].flatMap(({ change }) => change ?? [])
    const add = changes.flatMap((change) => change.add ?? [])
    const remove = changes.flatMap((change) => change.remove ?? [])
    pick.busy = true
    try {
      if (changes.length > 0 || chosenMode) await applyChange(context, { add, remove, mode: chosenMode })
      pick.hide()
    } finally {
      // After a refusal the list stays open, with the person's ticks.
      pick.busy = false
    }
  }

  fill()
  const subscription = injection.onDidChange(() => pick.busy || fill())
  refillOnTyping(pick, () => isLong(context.model.library.skills) && fill())
  pick.onDidAccept(() => context.guard(accept))
  pick.onDidTriggerButton((pressed) => context.guard(() => (pressed as Button).run()))
  pick.onDidTriggerItemButton(({ button: pressed }) => context.guard(() => (pressed as Button).run()))
  const hidden = new AbortController()
  void context.guard(async () => (await measureBodies(context, hidden.signal)) && !hidden.signal.aborted && fill())
  pick.onDidHide(() => {
    hidden.abort()
    subscription.dispose()
    pick.dispose()
  })
  pick.show()
}

function offeredSkills({ model }: Context, { skills }: InjectionReport): Skill[] {
  const selected = new Set(skills.map(({ path }) => path))
  return model.library.skills.filter((skill) => skill.fields && !selected.has(skill.path) && isTrusted(skill))
}

function rowsOf(context: Context, { skills }: InjectionReport, offered: Skill[]): Row[] {
  return [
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

function offeredRow(skill: Skill): Row {
  const { name, description, path } = skill
  const tokens = bodyTokensOf(skill)
  const start = plainLabel(description.slice(0, MAX_DESCRIPTION_CHARS).toWellFormed())
  return {
    key: path,
    label: name,
    description: joinFacts(tokens !== undefined && t('about {0} tokens', tokens), start),
    change: { add: [{ path }] },
  }
}

function group(label: string, rows: Row[]): Row[] {
  return rows.length > 0 ? [separator(label), ...rows] : []
}

function button(icon: string, tooltip: string, run: Button['run']): Button {
  return { iconPath: new vscode.ThemeIcon(icon), tooltip, run }
}
