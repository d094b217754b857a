// Counts the paths that lead somewhere before and after an import. It shares no code with the import, so that it can find its faults.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import type { Imported } from '../../../core/features/transfer/index.ts'

export interface PathCount {
  resolved: number
  kept: number
  /** Lost, and named by the import. */
  named: string[]
  unnamed: string[]
}

const PREFIX = String.raw`\$\{?CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT)\}?"?/|\{baseDir\}/|(?:~/|\$HOME/|\./)?\.(?:claude|codex|cursor|agents|gemini)/skills/`
const PATH = new RegExp(String.raw`(?<![\w./~$}-])(?:(${PREFIX})([\w.@/-]+\.\w+)|((?:[\w.-]+/)+[\w.-]+\.\w+))|(?<=\]\()([\w.-]+\.\w+)(?=[)#])`, 'g')

function foldersFrom(folder: string, top: string): string[] {
  return folder.length <= top.length ? [top] : [folder, ...foldersFrom(dirname(folder), top)]
}

function bodyLines(path: string): string[] {
  return readFileSync(path, 'utf8').replace(/^\ufeff?---\r?\n[^]*?\n---\r?\n/, '').split('\n')
}

/**
 * A path counts if it leads to a file of the repository from its own file, from the skill's folder, or through another agent's
 * variable or folder. With `fromAbove`, only the paths count that instead start in a folder above the skill: some of those mean
 * the reader's own project. A path is kept if the same line of the accepted skill has a relative path to a file of that name.
 */
export function countPaths(top: string, shelf: string, results: Imported[], fromAbove = false): PathCount {
  const count: PathCount = { resolved: 0, kept: 0, named: [], unnamed: [] }
  for (const result of results) {
    if (result.outcome !== 'filed' || !/skill\.md$/i.test(result.path)) continue
    const [from, to] = [dirname(join(top, result.path)), join(shelf, result.name)]
    if (!existsSync(to)) continue
    const files = readdirSync(to, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.md') && !/^(?:evals|tests?)\/|^changelog/i.test(file))
    for (const file of files) {
      const original = file === 'SKILL.md' ? join(top, result.path) : join(from, file)
      if (!existsSync(original)) continue
      const after = bodyLines(join(to, file))
      for (const [line, text] of bodyLines(original).entries()) {
        for (const [written, prefix, rest, plain, linked] of text.matchAll(PATH)) {
          const path = rest ?? plain ?? linked!
          const starts = prefix === undefined ? [dirname(original), from] : /SKILL_DIR|baseDir/.test(prefix) ? [from] : foldersFrom(from, top)
          const leadsInside = (start: string): boolean => !relative(top, join(start, path)).startsWith('..') && existsSync(join(start, path))
          if (fromAbove ? starts.some(leadsInside) || !plain || plain.startsWith('..') || !foldersFrom(from, top).some(leadsInside) : !starts.some(leadsInside)) continue
          count.resolved++
          const leadsOn = ([, stillPrefixed, , a, b]: string[]): boolean =>
            !stillPrefixed && basename(a ?? b!) === basename(path) && [join(to, dirname(file)), to].some((start) => existsSync(join(start, a ?? b!)))
          const bare = new RegExp(String.raw`(?<![\w./-])${basename(path).replaceAll('.', '\\.')}`)
          const isBeside = bare.test(after[line] ?? '') && [join(to, dirname(file)), to].some((start) => existsSync(join(start, basename(path))))
          if (isBeside || [...(after[line] ?? '').matchAll(PATH)].some(leadsOn)) count.kept++
          else {
            const isNamed = [...result.leftOut, ...result.adaptations.flatMap(({ after: changed, before }) => (changed ? [] : before))].some((each) => each.endsWith(basename(path)))
            count[isNamed ? 'named' : 'unnamed'].push(`${result.name}/${file}: ${written}`)
          }
        }
      }
    }
  }
  return count
}
