import * as vscode from 'vscode'
import { catalogDescription } from '../../core/catalog/stock-catalog.ts'
import { isUnchecked } from '../../core/format/codes.ts'
import type { Skill } from '../../core/library/skill.ts'
import { t } from '../../core/messages.ts'
import type { Model } from '../model/model.ts'
import { SKILL_PARTS } from '../model/parts.ts'
import type { Context } from '../shell/context.ts'
import { plainLabel } from '../shell/plain-text.ts'
import { facts } from '../shell/wording.ts'
import type { Found } from '../worker/search-jobs.ts'
import { LiveSearch } from './live-search.ts'
import { roughMatches } from './rough-match.ts'

const MAX_HITS = 30
/** Before anything is typed. Sending the window a whole large library would hold it up. */
const MAX_LISTED = 100

interface Item extends vscode.QuickPickItem {
  skill?: Skill
}

/** Where the skill lives, or why DSH does not load it. */
function standingOf(model: Model, skill: Skill): string {
  if (model.records.get(skill.path)?.disabledFrom) return t('Disabled')
  if (skill.error) return isUnchecked(skill.error) ? t('Too large to check') : t('Broken')
  if (model.library.hiddenBy.has(skill.path)) return t('Hidden')
  return { session: t('Session'), project: t('Project'), user: t('User') }[skill.root.shelf]
}

function describeMatch({ match, matchedTerms }: Found): string | undefined {
  const terms = matchedTerms.join(', ')
  if (terms === '') return undefined
  return {
    confident: t('matches {0}', terms),
    approximate: t('approximate match: {0}', terms),
    weak: t('weak match: {0}', terms),
  }[match]
}

function itemOf(model: Model, skill: Skill, hit?: Found): Item {
  return {
    label: plainLabel(skill.name),
    description: plainLabel(facts(standingOf(model, skill), hit && describeMatch(hit))),
    detail: plainLabel(catalogDescription(skill.description)),
    alwaysShow: true,
    skill,
  }
}

function note(label: string): Item {
  return { label, alwaysShow: true }
}

function firstItems(model: Model): Item[] {
  const first = model.skills.sort((a, b) => (a.name < b.name ? -1 : 1)).slice(0, MAX_LISTED)
  const more = model.skills.length - first.length
  if (first.length === 0) return [note(t('There are no skills yet.'))]
  return [...first.map((skill) => itemOf(model, skill)), ...(more > 0 ? [note(t('Type to search the other {0}.', more))] : [])]
}

function roughItems(model: Model, query: string): Item[] {
  const rough = roughMatches(model.skills, query, (skill) => skill).slice(0, MAX_HITS)
  return [...rough.map((skill) => itemOf(model, skill)), note(t('Reading the skills…'))]
}

function foundItems(model: Model, found: Found[]): Item[] {
  const items = found.flatMap((hit) => {
    const skill = model.skillAt(hit.key)
    return skill ? itemOf(model, skill, hit) : []
  })
  if (items.length === 0) return [note(t('No skill matches.'))]
  return found.length < MAX_HITS ? items : [...items, note(t('These are the best {0}. Add a word to find others.', MAX_HITS))]
}

/** Searches names, descriptions and bodies as the person types, and opens the chosen skill. */
export async function showSearch(context: Context, query: string): Promise<void> {
  const { model } = context
  const pick = vscode.window.createQuickPick<Item>()
  const search = new LiveSearch(context.worker, { maxResults: MAX_HITS, withCandidates: false }, (typed, found) =>
    Object.assign(pick, { busy: !found, items: found ? foundItems(model, found) : roughItems(model, typed) }),
  )
  const show = (): void => {
    const typed = pick.value.trim()
    if (typed === '') Object.assign(pick, { busy: false, items: firstItems(model) })
    void context.guard(() => search.ask(typed))
  }

  // Without `sortByLabel`, which VS Code's types leave out, it puts its own guess from the names above our ranking.
  Object.assign(pick, { sortByLabel: false, matchOnDetail: true, value: query })
  pick.placeholder = t('Search skills by name, description or content, in English or Chinese')
  const following = model.onDidChange((part) => [...SKILL_PARTS, 'options'].includes(part) && show())
  pick.onDidChangeValue(show)
  const chosen = await new Promise<Skill | undefined>((resolve) => {
    pick.onDidAccept(() => pick.selectedItems[0]?.skill && resolve(pick.selectedItems[0].skill))
    pick.onDidHide(() => resolve(undefined))
    show()
    pick.show()
  })
  for (const each of [following, search, pick]) each.dispose()
  if (chosen) await vscode.commands.executeCommand('skillDesk.open', chosen)
}
