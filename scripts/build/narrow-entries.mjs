import { readFileSync } from 'node:fs'
import { dirname, relative, resolve } from 'node:path'

const FEATURE_ENTRY = /\/index\.ts$/
const NAMED_IMPORT = /\{([^{}]*)\} (from |= await import\()'([^']+)'/g
const RE_EXPORT = /^export \{([^}]*)\} from '([^']+)'/gm

const namesIn = (list) => list.split(',').map((name) => name.trim().split(/[\s:]/)[0])

/**
 * An esbuild plugin that gives each importer of a feature's entry file only the exports that it names. esbuild would
 * otherwise load a whole feature for one function of it, and put Node's modules into the bundles for browsers.
 */
export const narrowEntries = {
  name: 'narrow-entries',
  setup(bundler) {
    bundler.onResolve({ filter: FEATURE_ENTRY }, ({ path, importer, kind, resolveDir }) => {
      const entry = relative('.', resolve(resolveDir, path))
      if (!/^core.features/.test(entry)) return undefined
      const names = [...readFileSync(importer, 'utf8').matchAll(NAMED_IMPORT)]
        .filter(([, , how, from]) => from === path && (how !== 'from ') === (kind === 'dynamic-import'))
        .flatMap(([, list]) => namesIn(list))
      if (names.length === 0) return undefined
      return { path: entry, suffix: `?${names.join()}`, namespace: 'narrowed' }
    })

    bundler.onLoad({ filter: /./, namespace: 'narrowed' }, ({ path, suffix }) => {
      const wanted = suffix.slice(1).split(',')
      const lines = [...readFileSync(path, 'utf8').matchAll(RE_EXPORT)].flatMap(([, list, from]) =>
        namesIn(list)
          .filter((name) => name !== '' && name !== 'type' && wanted.includes(name))
          .map((name) => `export { ${name} } from '${from}'`),
      )
      return { contents: lines.join('\n'), resolveDir: resolve(dirname(path)) }
    })
  },
}
