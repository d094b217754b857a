import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'

/** An esbuild plugin that leaves out what every process would load and none uses. */
export const trim = {
  name: 'trim',
  setup(bundler) {
    // The code reads only the manifest's version.
    bundler.onLoad({ filter: /package\.json$/ }, ({ path }) =>
      path === resolve('package.json')
        ? { contents: JSON.stringify({ version: JSON.parse(readFileSync(path, 'utf8')).version }), loader: 'json' }
        : undefined,
    )

    // gray-matter's own YAML engine, which core/text/front-matter/front-matter.ts replaces.
    bundler.onResolve({ filter: /^js-yaml$/ }, ({ path, importer }) =>
      importer.includes('gray-matter') ? { path, namespace: 'unused' } : undefined,
    )
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({
      contents: 'exports.safeLoad = exports.safeDump = () => { throw new Error("js-yaml is not bundled") }',
    }))
  },
}
