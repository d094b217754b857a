import { statSync } from 'node:fs'
import { dirsOf } from '../../core/catalog/offer.ts'
import { catalogDescription } from '../../core/catalog/stock-catalog.ts'
import { checkFormat } from '../../core/journal/transaction.ts'
import { customRoot, listRoots } from '../../core/library/roots.ts'
import { loadedSkills, scanLibrarySync } from '../../core/library/scan.ts'
import { readOptions } from '../../core/options/saved-options.ts'
import { Refusal } from '../../core/refusal.ts'
import { indexLibrary } from '../../core/search/library-index.ts'
import { type Hit, searchSkills } from '../../core/search/search.ts'
import { folderFrom } from './arguments.ts'
import { type Invocation, type Output, UsageError } from './command.ts'

type Row = Pick<Hit, 'name' | 'description'> & Partial<Omit<Hit, 'skill'>> & { path: string }

function describe({ name, description, match, matchedTerms }: Row): string {
  const label = match === undefined ? '' : `  (${[match, matchedTerms?.join(', ')].filter(Boolean).join(': ')})`
  return `${name}${label}\n    ${catalogDescription(description)}`
}

export async function search({ desk, args, values: { dir, limit }, cwd }: Invocation): Promise<Output> {
  if (limit !== undefined && !/^[1-9]\d*$/.test(limit)) throw new UsageError('--limit takes a whole number from 1.')
  if (dir === '') throw new UsageError('The folder is empty.')
  const folder = dir && folderFrom(cwd, dir)
  if (folder && !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Refusal('not-found', `There is no folder ${dir}.`)
  checkFormat(desk)
  const options = readOptions(desk).values
  const roots = folder ? [customRoot(folder)] : [...listRoots(desk, { cwds: [cwd] }), ...dirsOf(desk, options).filter(({ source }) => source === 'custom')]
  const skills = loadedSkills(scanLibrarySync(roots))
  const query = args.join(' ').trim()

  const rows: Row[] = query === ''
    ? skills.map(({ name, description, path }) => ({ name, description, path }))
      .sort((a, b) => a.name < b.name ? -1 : 1).slice(0, Number(limit ?? Infinity))
    : searchSkills(await indexLibrary(desk, skills, options), query, { ...options, maxResults: Number(limit ?? options.maxResults) })
      .map(({ skill, ...hit }) => ({ ...hit, path: skill.path }))
  const nothing = skills.length === 0 ? `There are no skills in ${roots.map(({ path }) => path).join(', ')}.` : `None of ${skills.length} skills matches.`
  return { text: rows.map(describe).join('\n') || nothing, data: rows }
}
