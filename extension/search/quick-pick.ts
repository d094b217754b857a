import * as vscode from 'vscode'
import { catalogDescription } from '../../core/catalog/stock-catalog.ts'
import type { Skill } from '../../core/library/skill.ts'
import { t } from '../../core/messages.ts'
import { indexLibrary } from '../../core/search/library-index.ts'
import { type Hit, searchSkills } from '../../core/search/search.ts'
import type { SkillIndex } from '../../core/search/skill-index.ts'
import type { Model } from '../model/model.ts'
import type { Context } from '../shell/context.ts'
import { plainLabel } from '../shell/plain-text.ts'

const MAX_HITS = 30
/** Before anything is typed. Sending the window a whole large library would hold it up. */
const MAX_LISTED = 100

interface Item extends vscode.QuickPickItem {
  skill?: Skill
}

/** Where the skill lives, or why DSH does not load it. */
function standingOf(model: Model, skill: Skill): string {
  if (model.records.get(skill.path)?.disabledFrom) return t('Disabled')
  if (skill.error) return t('Broken')
  if (model.library.hiddenBy.has(skill.path)) return t('Hidden')
  return { session: t('Session'), project: t('Project'), user: t('User') }[skill.root.shelf]
}

function itemOf(model: Model, skill: Skill, hit?: Hit): Item {
  const terms = hit?.matchedTerms.join(', ')
  const match =
    terms &&
    {
      confident: t('matches {0}', terms),
      approximate: t('approximate match: {0}', terms),
      weak: t('weak match: {0}', terms),
    }[hit!.match]
  return {
    label: plainLabel(skill.name),
    description: plainLabel([standingOf(model, skill), match].filter(Boolean).join(' · ')),
    detail: plainLabel(catalogDescription(skill.description)),
    alwaysShow: true,
    skill,
  }
}

function itemsFor(model: Model, query: string, index: SkillIndex<Skill> | undefined): Item[] {
  const { skills } = model
  const note = (label: string): Item[] => [{ label, alwaysShow: true }]
  if (skills.length === 0) return note(t('There are no skills yet.'))
  if (query.trim() === '') {
    return skills
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .slice(0, MAX_LISTED)
      .map((skill) => itemOf(model, skill))
  }
  if (!index) {
    // Only the first search of a large library waits long enough to show this.
    const named = skills.filter(({ name }) => name.includes(query.trim().toLowerCase())).slice(0, MAX_HITS)
    return [...named.map((skill) => itemOf(model, skill)), ...note(t('Reading the skills…'))]
  }
  const hits = searchSkills(index, query, { ...model.options.values, maxResults: MAX_HITS, asYouType: true })
  return hits.length > 0 ? hits.map((hit) => itemOf(model, hit.skill, hit)) : note(t('No skill matches.'))
}

/** Searches names, descriptions and bodies as the person types, and opens the chosen skill. */
export async function showSearch(context: Context, query: string): Promise<void> {
  const { model } = context
  const pick = vscode.window.createQuickPick<Item>()
  let index: SkillIndex<Skill> | undefined
  const show = (): void => {
    pick.items = itemsFor(model, pick.value, index)
  }
  // Indexing goes on if the pick is closed, so that the next search is ready.
  const reindex = (): unknown =>
    context.guard(async () => {
      pick.busy = true
      index = await indexLibrary(context.desk, model.skills, model.options.values)
      pick.busy = false
      show()
    })

  // Without `sortByLabel`, which VS Code's types leave out, it puts its own guess from the names above our ranking.
  Object.assign(pick, { sortByLabel: false, matchOnDetail: true, value: query })
  pick.placeholder = t('Search skills by name, description or content, in English or Chinese')
  const following = model.onDidChange((part) => ['library', 'sessions', 'disabled', 'options'].includes(part) && reindex())
  pick.onDidChangeValue(show)
  const chosen = await new Promise<Skill | undefined>((resolve) => {
    pick.onDidAccept(() => pick.selectedItems[0]?.skill && resolve(pick.selectedItems[0].skill))
    pick.onDidHide(() => resolve(undefined))
    show()
    pick.show()
    reindex()
  })
  following.dispose()
  pick.dispose()
  if (chosen) await vscode.commands.executeCommand('skillDesk.open', chosen)
}
