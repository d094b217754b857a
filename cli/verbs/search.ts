import { statSync } from 'node:fs'
import { Refusal } from '../../core/base/refusal.ts'
import type { Options } from '../../core/library/options/options.ts'
import { readOptions } from '../../core/library/options/saved-options.ts'
import { withExperience } from '../../core/library/search/experience.ts'
import { indexLibrary } from '../../core/library/search/library-index.ts'
import { searchedRoots } from '../../core/library/search/searched-roots.ts'
import { customRoot, type Root } from '../../core/library/skills/roots.ts'
import { type Library, loadedSkills, scanLibrarySync } from '../../core/library/skills/scan.ts'
import { checkFormat } from '../../core/store/format.ts'
import { type Hit, searchSkills } from '../../core/text/ranking/search.ts'
import { catalogDescription } from '../../core/text/stock-catalog.ts'
import { folderFrom } from './arguments.ts'
import { type Invocation, type Output, UsageError } from './command.ts'

type Row = Pick<Hit, 'name' | 'description'> & Partial<Omit<Hit, 'skill'>> & { path: string }

function describe({ name, description, match, matchedTerms }: Row): string {
  const label = match === undefined ? '' : `  (${[match, matchedTerms?.join(', ')].filter(Boolean).join(': ')})`
  return `${name}${label}\n    ${catalogDescription(description)}`
}

function rootsFrom({ desk, values: { dir }, cwd }: Invocation, options: Options): Root[] {
  if (dir === undefined) return searchedRoots(desk, options, { cwds: [cwd] })
  if (dir === '') throw new UsageError('The folder is empty.')
  const folder = folderFrom(cwd, dir)
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Refusal('not-found', `There is no folder ${dir}.`)
  return [{ ...customRoot(folder), desk }]
}

function notesOn({ skills, faults }: Library): string[] {
  const broken = skills.filter(({ error }) => error).length
  const leftOut = `Not searched: ${broken} that DSH does not load, or that are too large to read. "skill-desk check" says why.`
  return [...(broken > 0 ? [leftOut] : []), ...faults.map(({ message }) => message)]
}

export async function search(invocation: Invocation): Promise<Output> {
  const { desk, args } = invocation
  const { limit } = invocation.values
  if (limit !== undefined && !/^[1-9]\d*$/.test(limit)) throw new UsageError('--limit takes a whole number from 1.')
  // The search cache is in the state folder, which must not be touched if a newer release wrote it.
  checkFormat(desk)
  const options = readOptions(desk).values
  const library = scanLibrarySync(rootsFrom(invocation, options))
  const skills = loadedSkills(library)
  const query = args.join(' ').trim()

  const rows: Row[] =
    query === ''
      ? skills
          .map(({ name, description, path }) => ({ name, description, path }))
          .sort((a, b) => (a.name < b.name ? -1 : 1))
          .slice(0, Number(limit ?? Infinity))
      : searchSkills(await withExperience(desk, await indexLibrary(desk, skills, options)), query, {
          ...options,
          maxResults: Number(limit ?? options.maxResults),
        }).map(({ skill, ...hit }) => ({ ...hit, path: skill.path }))
  const nothing =
    skills.length > 0
      ? `None of ${skills.length} skills matches.`
      : `There are no skills to search in ${library.roots.map(({ path }) => path).join(', ')}.`
  return { text: [rows.map(describe).join('\n') || nothing, ...notesOn(library)].join('\n'), data: rows }
}
