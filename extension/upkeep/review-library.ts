import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import type { LibraryFinding } from '../../core/features/upkeep/index.ts'
import { describeSuspicion } from '../../core/library/activity/suspects.ts'
import { dismissOverlap } from '../../core/library/skills/dismissed.ts'
import { causeOf } from '../../core/text/front-matter/finding.ts'
import type { Context } from '../commands/context.ts'
import { ago } from '../dialogs/labels.ts'
import { orCancel, showInfo } from '../dialogs/notifications.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import { withProgress } from '../dialogs/progress.ts'
import { pickWithButtons, separator } from '../dialogs/quick-picks.ts'
import type { ResultOf } from '../worker/worker.ts'

interface Action extends vscode.QuickInputButton {
  tooltip: string
  /** Resolves to `undefined` if the action was cancelled or refused. */
  run(): Thenable<unknown>
  /** The action opens no editor, so the list is shown again afterwards. */
  reopensList?: true
}

interface Item extends vscode.QuickPickItem {
  buttons?: Action[]
}

/** Lists the findings, each with its actions. Nothing changes unless the person picks an action. */
export async function showLibraryReview(context: Context): Promise<void> {
  const kinds = await withProgress(t('Reviewing the library'), ({ signal }) =>
    context.worker.run('reviewLibrary', undefined, { signal }),
  )
  if (kinds.length === 0) return showInfo(t('No skill is suspect, broken, overlapping, costly or unused.'))
  while (kinds.some(({ first }) => first.length > 0)) {
    const { item, button } = await pickWithButtons(listItems(context, kinds), t('Choose a finding to see what you can do'))
    const action = button ?? (await chooseAction(item))
    const isDone = (await action.run()) !== undefined
    if (!action.reopensList) return
    if (!isDone) continue
    for (const kind of kinds) kind.first = kind.first.filter((finding) => finding !== item.finding)
  }
}

/** A row's buttons cannot be reached by every keyboard, so choosing the row lists them too. */
async function chooseAction({ label, buttons = [] }: Item): Promise<Action> {
  const [only, other] = buttons
  if (only && !other) return only
  const items = buttons.map((action) => ({ label: action.tooltip, iconPath: action.iconPath, action }))
  return (await orCancel(vscode.window.showQuickPick(items, { title: label }))).action
}

function listItems(context: Context, kinds: ResultOf<'reviewLibrary'>): (Item & { finding?: LibraryFinding })[] {
  const headings = {
    suspect: t('Suspect'),
    broken: t('Broken'),
    overlapping: t('Overlapping'),
    costly: t('Costly'),
    unused: t('Unused'),
  }
  return kinds.flatMap(({ kind, first, more }) => {
    const count = more > 0 ? t('{0} of {1}', first.length, first.length + more) : first.length
    return [separator(`${headings[kind]} (${count})`), ...first.map((finding) => ({ ...itemOf(context, finding), finding }))]
  })
}

function itemOf({ desk }: Context, finding: LibraryFinding): Item {
  const { skill } = finding
  const action = (icon: string, tooltip: string, run: Action['run'], reopensList?: true): Action => ({
    iconPath: new vscode.ThemeIcon(icon),
    tooltip,
    run,
    reopensList,
  })
  const command =
    (name: string, ...args: unknown[]) =>
    () =>
      vscode.commands.executeCommand(`skillDesk.${name}`, skill, ...args)
  const open = action('go-to-file', t('Open'), command('open'))
  const disable = action('circle-slash', t('Disable'), command('disable'), true)
  const label = plainLabel(skill.name)
  switch (finding.kind) {
    case 'suspect':
      return {
        label,
        detail: plainLabel(describeSuspicion(finding.suspicion)),
        buttons: [
          action('wrench', t('Ask DSH to Repair It'), command('repair'), true),
          disable,
          action('history', t('Restore an Earlier Version…'), command('history')),
          action('graph', t('Show Its Uses'), command('showOutcomes')),
        ],
      }
    case 'broken':
      return {
        label,
        description: plainLabel(causeOf(skill.error?.message ?? '')),
        buttons: [action('wrench', t('Open and Fix'), command('open'))],
      }
    case 'overlapping': {
      const { other } = finding
      const compare = (): Thenable<unknown> =>
        vscode.commands.executeCommand(
          'vscode.diff',
          vscode.Uri.file(skill.path),
          vscode.Uri.file(other.path),
          `${skill.name} ↔ ${other.name}`,
        )
      return {
        label: plainLabel(`${skill.name} ↔ ${other.name}`),
        description: t('{0}% alike', Math.round(finding.similarity * 100)),
        buttons: [
          action('diff', t('Compare'), compare),
          action('merge', t('Ask DSH to Merge Them'), command('merge', [skill, other]), true),
          action(
            'close',
            t('Keep Both and Do Not Ask Again'),
            () => dismissOverlap(desk, skill.path, other.path).then(() => true),
            true,
          ),
        ],
      }
    }
    case 'costly':
      return finding.injected
        ? {
            label,
            description: t('about {0} tokens in every request', finding.tokens),
            buttons: [action('circle-slash', t('Stop Injecting'), command('stopInjecting'), true), open],
          }
        : {
            label,
            description: t('about {0} tokens each time it is loaded', finding.tokens),
            buttons: [action('split-horizontal', t('Ask DSH to Split It'), command('split'), true), open],
          }
    case 'unused': {
      const description = finding.lastUsedAt === undefined ? t('never used') : t('last used {0}', ago(finding.lastUsedAt))
      return { label, description, buttons: [disable, action('pinned', t('Pin and Keep'), command('pin'), true), open] }
    }
  }
}
