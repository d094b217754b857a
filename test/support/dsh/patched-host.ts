import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { tempDir, writeFile } from '../home.ts'
import { dshModulePath } from './hosts.ts'

/** Variables that start the real DSH with one of its packages changed as it loads, to stand for a release that cannot be had here. */
export function patchedHost(name: string, ...changes: [from: string, to: string][]): Record<string, string> {
  const path = dshModulePath(name)
  const source = changes.reduce((text, [from, to]) => {
    if (!text.includes(from)) throw new Error(`${name} no longer has: ${from}`)
    return text.replaceAll(from, to)
  }, readFileSync(path, 'utf8'))
  const hook = writeFile(join(tempDir(), 'hook.mjs'), `
    import { register } from 'node:module'
    if (!import.meta.url.endsWith('?hooks')) register(import.meta.url + '?hooks')
    export const load = (url, context, next) =>
      url === ${JSON.stringify(pathToFileURL(path).href)} ? { format: 'module', source: ${JSON.stringify(source)}, shortCircuit: true } : next(url, context)`)
  return { NODE_OPTIONS: `--import=${pathToFileURL(hook).href}` }
}
