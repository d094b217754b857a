// The ESLint rules that hold the layout which docs/architecture.md describes.
import { globSync, readFileSync } from 'node:fs'
import { join, posix, relative, sep } from 'node:path'
import ts from 'typescript'

export const FRONTS = ['cli', 'dsh-plugin', 'extension', 'language-server']

/** From the top down. A file may import from its own layer and from those below it. */
const LAYERS = [FRONTS, ['core/features'], ['core/library'], ['core/store'], ['core/text'], ['core/base']]

/** The only files that one front may import from another. */
const SHARED_FILES = { 'dsh-plugin': 'cli/table.ts', extension: 'language-server/lsp/protocol.ts' }

const isIn = (folder, path) => path.startsWith(`${folder}/`)
const layerOf = (path) => LAYERS.findIndex((folders) => folders.some((folder) => isIn(folder, path)))
const frontOf = (path) => FRONTS.find((front) => isIn(front, path))
const featureOf = (path) => /^core\/features\/[^/]+(?=\/)/.exec(path)?.[0]

function faultOfLayers(from, to) {
  if (layerOf(from) < 0) return isIn('core', from) ? 'Every file of core belongs in one of its five layers.' : undefined
  if (layerOf(to) >= 0 && layerOf(to) < layerOf(from)) return `${to} is in a higher layer. Imports only go down.`
  if (frontOf(to) && frontOf(to) !== frontOf(from) && SHARED_FILES[frontOf(from)] !== to)
    return `${to} belongs to another front. Move what both need into core.`
  const feature = featureOf(to)
  if (feature && feature !== featureOf(from) && to !== `${feature}/index.ts`)
    return `Import this from ${feature}/index.ts, which is all that a feature offers to others.`
  return undefined
}

/** The two folders that an import joins, at the depth where their paths part. A folder's own files count as that folder. */
function foldersJoined(from, to) {
  const [a, b] = [from, to].map((path) => path.split('/').slice(0, -1))
  let shared = 0
  while (shared < a.length && a[shared] === b[shared]) shared++
  return [a, b].map((folders) => (folders.length > shared ? folders.slice(0, shared + 1) : [...folders, '*']).join('/'))
}

const graphs = new Map()

/** For each folder, the folders that it imports. */
function folderGraph(cwd) {
  if (graphs.has(cwd)) return graphs.get(cwd)
  const graph = new Map()
  for (const found of globSync(`{core,${FRONTS},scripts,test}/**/*.{ts,mjs}`, { cwd })) {
    const file = found.replaceAll(sep, '/')
    for (const { fileName } of ts.preProcessFile(readFileSync(join(cwd, found), 'utf8')).importedFiles) {
      if (!fileName.startsWith('.')) continue
      const [from, to] = foldersJoined(file, posix.join(posix.dirname(file), fileName))
      if (from !== to && to !== '*') graph.set(from, (graph.get(from) ?? new Set()).add(to))
    }
  }
  return graphs.set(cwd, graph).get(cwd)
}

function faultOfCycles(fromFile, toFile, cwd) {
  const [from, to] = foldersJoined(fromFile, toFile)
  if (from === to) return undefined
  const routes = new Map([[to, [from, to]]])
  for (const [folder, route] of routes) {
    if (folder === from) return `These folders import each other: ${route.join(' → ')}.`
    for (const next of folderGraph(cwd).get(folder) ?? []) if (!routes.has(next)) routes.set(next, [...route, next])
  }
  return undefined
}

/** A rule that asks `faultOf` about each import of one of the project's own files. */
function importRule(faultOf) {
  return {
    create(context) {
      const from = relative(context.cwd, context.filename).replaceAll(sep, '/')
      const check = ({ source }) => {
        if (typeof source?.value !== 'string' || !source.value.startsWith('.')) return
        const message = faultOf(from, posix.join(posix.dirname(from), source.value), context.cwd)
        if (message) context.report({ node: source, message })
      }
      return { 'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration, TSImportType': check }
    },
  }
}

export const layout = { rules: { layers: importRule(faultOfLayers), 'no-folder-cycles': importRule(faultOfCycles) } }
