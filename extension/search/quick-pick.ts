import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import type { Status } from '../../core/library/status.ts'
import { searchByName } from '../../core/text/name-search.ts'
import { catalogDescription } from '../../core/text/stock-catalog.ts'
import type { Context } from '../commands/context.ts'
import { joinFacts } from '../dialogs/labels.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import { SKILL_FIELDS } from '../model/fields.ts'
import type { Model } from '../model/model.ts'
import type { SearchHit } from '../worker/search-jobs.ts'
import { LiveSearch } from './live-search.ts'

const MAX_HITS = 30
/** The number of rows shown before anything is typed. Sending a whole large library would block the window. */
const MAX_LISTED = 100

interface Item extends vscode.QuickPickItem {
  skill?: Skill
}

/** Where the skill lives, or why DSH does not load it. */
function shelfOrStatusOf(model: Model, skill: Skill): string {
  const statuses = model.statusesOf(skill)
  const labels = { disabled: t('Disabled'), unchecked: t('Too large to check'), broken: t('Broken'), hidden: t('Hidden') }
  for (const [status, label] of Object.entries(labels)) if (statuses.includes(status as Status)) return label
  return { session: t('Session'), project: t('Project'), user: t('User') }[skill.root.shelf]
}

function describeMatch({ match, matchedTerms }: SearchHit): string | undefined {
  const terms = matchedTerms.join(', ')
  if (terms === '') return undefined
  return {
    confident: t('matches {0}', terms),
    approximate: t('approximate match: {0}', terms),
    weak: t('weak match: {0}', terms),
  }[match]
}

function itemOf(model: Model, skill: Skill, hit?: SearchHit): Item {
  return {
    label: plainLabel(skill.name),
    description: plainLabel(joinFacts(shelfOrStatusOf(model, skill), hit && describeMatch(hit))),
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
  const rough = searchByName(model.skills, query, (skill) => skill).slice(0, MAX_HITS)
  return [...rough.map((skill) => itemOf(model, skill)), note(t('Reading the skills…'))]
}

function foundItems(model: Model, found: SearchHit[]): Item[] {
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

  // `sortByLabel` is missing from VS Code's types. Unless it is false, VS Code reorders our ranking by label.
  Object.assign(pick, { sortByLabel: false, matchOnDetail: true, value: query })
  pick.placeholder = t('Search skills by name, description or content, in English or Chinese')
  const subscription = model.onDidChange((field) => [...SKILL_FIELDS, 'options'].includes(field) && show())
  pick.onDidChangeValue(show)
  const chosen = await new Promise<Skill | undefined>((resolve) => {
    pick.onDidAccept(() => pick.selectedItems[0]?.skill && resolve(pick.selectedItems[0].skill))
    pick.onDidHide(() => resolve(undefined))
    show()
    pick.show()
  })
  for (const each of [subscription, search, pick]) each.dispose()
  if (chosen) await vscode.commands.executeCommand('skillDesk.open', chosen)
}
