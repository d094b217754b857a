import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import type { Context } from '../commands/context.ts'
import { orCancel } from '../dialogs/notifications.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import { type Arrangement, type Filter, FILTERS, type Order, ORDERS } from './arrangement.ts'

type FilterItem = vscode.QuickPickItem & { filter: Filter }

export function registerArranging(context: Context, arrangement: Arrangement): void {
  context.command('sort', async () => {
    const items = (Object.keys(ORDERS) as Order[]).map((order) => ({
      label: ORDERS[order].label(),
      description: order === arrangement.order ? t('current') : '',
      order,
    }))
    await arrangement.setOrder((await orCancel(vscode.window.showQuickPick(items, { placeHolder: t('Sort skills by') }))).order)
  })
  context.command('filter', async () => arrangement.setFilter(await orCancel(askForFilter())))
  context.command('clearFilter', () => arrangement.setFilter(undefined))
}

function askForFilter(): Promise<Filter | undefined> {
  const states = (Object.keys(FILTERS) as (keyof typeof FILTERS)[]).map((state): FilterItem => ({
    label: FILTERS[state].label(),
    filter: { state },
  }))
  const pick = Object.assign(vscode.window.createQuickPick<FilterItem>(), {
    items: states,
    placeholder: t('Type words to look for, or choose a state'),
  })
  pick.onDidChangeValue((typed) => {
    const text = typed.trim()
    pick.items = text ? [...states, { label: plainLabel(t('Matching "{0}"', text)), alwaysShow: true, filter: { text } }] : states
  })
  return new Promise<Filter | undefined>((resolve) => {
    pick.onDidAccept(() => resolve(pick.selectedItems[0]?.filter))
    pick.onDidHide(() => resolve(undefined))
    pick.show()
  }).finally(() => pick.dispose())
}
