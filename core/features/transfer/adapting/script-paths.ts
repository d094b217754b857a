// Finds the files of the source that a script loads.
import { posix } from 'node:path'
import { foldersAbove } from '../../../store/paths.ts'
import { textBefore } from '../../../text/text-edits.ts'
import { folderOf } from '../sources/file-index.ts'
import { existing, FILE_NAME, isFile, type NamedPath, type Place, spansOf, WITH_SLASH } from './named-paths.ts'

const PYTHON_IMPORT = /^[ \t]*(?:from +(\.*)([\w.]*) +import +([\w, ]*)|import +([\w.]+))/gm
const MODULE_ENDINGS = ['.js', '.ts', '.mjs', '.cjs', '.json', '/index.js', '/index.ts']

/** The files that a script names from its own folder, or imports. */
export function pathsInScript(place: Place, isOwnFile: boolean): NamedPath[] {
  const { text, path } = place
  if (isOwnFile && !text.includes('../')) return []
  return [...spansOf(WITH_SLASH, place), ...(isOwnFile ? [] : spansOf(FILE_NAME, place))].flatMap(
    ({ start, end }): NamedPath | [] => {
      // What comes before `/../` is a variable that holds the script's folder.
      const skipped = /^\w*\/(?=[^/])/.exec(text.slice(start, end))?.[0].length ?? 0
      const from = text[start] === '/' || text[start - 1] === '$' ? start + skipped : start
      const written = text.slice(from, end)
      if (!/\w/.test(written) || isInComment(text, start) || (isOwnFile && !written.startsWith('../'))) return []
      for (const omitted of written.startsWith('.') ? ['', ...MODULE_ENDINGS] : ['']) {
        const target = existing(place, folderOf(path), written + omitted)
        if (target && isFile(place, target) && !place.pack.skillAt(target))
          return { start: from, end, target, from: 'file', isLink: false, omitted }
      }
      return []
    },
  )
}

export function isInComment(text: string, offset: number): boolean {
  return /^\s*(?:#|\/\/|\/?\*)/.test(textBefore(text, offset, 500))
}

/** The modules beside a Python script that it imports. */
export function pythonImports(place: Place): string[] {
  if (!place.path.endsWith('.py')) return []
  return [...place.text.matchAll(PYTHON_IMPORT)].flatMap(([, dots = '', from, names = '', plain]) => {
    const module = '../'.repeat(Math.max(0, dots.length - 1)) + (from ?? plain!).replaceAll('.', '/')
    const parts = [
      module,
      ...names.split(',').map((name) => posix.join(module, name.trim().split(' ')[0]!)),
      ...foldersAbove(module),
    ]
    const files = parts.flatMap((part) => [`${part}.py`, posix.join(part, '__init__.py')])
    return files.flatMap((file) => existing(place, folderOf(place.path), file) ?? [])
  })
}
