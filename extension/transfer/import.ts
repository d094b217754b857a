import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { describeOffer, type Imported, type Offer } from '../../core/features/transfer/index.ts'
import type { Context } from '../commands/context.ts'
import { joinFacts } from '../dialogs/labels.ts'
import { pickMany } from '../dialogs/long-list.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import { withProgress } from '../dialogs/progress.ts'
import { pathOf } from '../editor/path-of.ts'
import { chooseSource } from './choose-source.ts'
import { reviewButtons, showResult } from './progress.ts'

export async function importSkills(context: Context, clicked: unknown): Promise<void> {
  const { worker } = context
  const typed = clicked instanceof vscode.Uri ? pathOf(clicked) : await chooseSource()
  try {
    const { offers, isGit, remarks } = await withProgress(t('Looking for skills'), (options) =>
      worker.run('listImport', typed, options),
    )
    const names = await chooseSkills(offers, isGit)
    const results = await withProgress(t('Importing skills'), (options) => worker.run('import', { typed, names }, options))
    await context.model.refresh('pending')
    showImported(context, results, remarks)
  } finally {
    await worker.run('closeImport', typed)
  }
}

/** Returns no names, which means all, if there is nothing to choose between. */
async function chooseSkills(offers: Offer[], isGit: boolean): Promise<string[]> {
  const wanted = offers.filter(({ status }) => status !== 'present')
  if (offers.length <= 1 || wanted.length === 0) return []
  const rowOf = (offer: Offer): vscode.QuickPickItem => ({
    label: plainLabel(offer.name),
    description: plainLabel(joinFacts(...describeOffer(offer))),
    detail: plainLabel(offer.description),
  })
  // People take a few skills from someone else's repository, and usually all from a folder of their own.
  const ticked = isGit ? wanted.filter(({ status }) => status === 'update') : wanted
  const rows = [...wanted, ...offers.filter(({ status }) => status === 'present')]
  const chosen = await pickMany(
    rows,
    { placeholder: t('Tick the skills to import. You review each before it is used.'), rowOf, staysOpen: true },
    ticked,
  )
  if (chosen.length === 0) throw new vscode.CancellationError()
  return chosen.map(({ path }) => path)
}

function showImported(context: Context, results: Imported[], remarks: string[]): void {
  const filed = results.filter((result) => result.outcome === 'filed')
  const present = results.filter(({ outcome }) => outcome === 'present').length
  const problems = results.flatMap((result) => {
    if (result.outcome === 'filed')
      return result.leftOut.length > 0
        ? t('{0}: these local files were left out: {1}', result.name, result.leftOut.join(', '))
        : []
    const isWorthSaying = result.outcome === 'refused' || (result.outcome === 'skipped' && filed.length + present === 0)
    return isWorthSaying ? t('{0} was not imported: {1}', result.path, result.message) : []
  })
  const [first, second] = filed
  const waiting = second
    ? t('{0} skills are waiting for review.', filed.length)
    : first && t('{0} is waiting for review.', first.name)
  const summary = [waiting ?? t('Nothing was imported.'), ...(present > 0 ? [t('Already here: {0}.', present)] : [])]
  showResult(context, summary.join(' '), [...problems, ...remarks], ...reviewButtons(first))
}
