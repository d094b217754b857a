import { readFileSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { build } from 'esbuild'
import { bundledLicences } from './scripts/bundled-licences.mjs'

// Bundled CommonJS libraries call require(), which an ES module lacks.
const REQUIRE_BANNER = 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);'
const SHEBANG = '#!/usr/bin/env node'
const node = { platform: 'node', target: 'node20', format: 'cjs', mainFields: ['module', 'main'] }
const browser = { platform: 'browser', target: 'es2022', format: 'iife' }

const bundles = [
  { ...node, entry: 'dsh-plugin/index.ts', outfile: 'dist/plugin.js', format: 'esm', banner: { js: REQUIRE_BANNER } },
  { ...node, entry: 'dsh-plugin/cli.ts', outfile: 'dist/cli.cjs', banner: { js: SHEBANG } },
  { ...node, entry: 'language-server/main.ts', outfile: 'dist/language-server.cjs', banner: { js: SHEBANG } },
  { ...node, entry: 'extension/main.ts', outfile: 'dist/extension.cjs', external: ['vscode'] },
  { ...browser, entry: 'dsh-plugin/web/client.ts', outfile: 'dist/web-client.js' },
  { ...browser, entry: 'extension/library/webview/main.ts', outfile: 'dist/library.js' },
]

/** The code reads only the manifest's version, and every process would otherwise load all its contributions. */
const versionOnly = {
  name: 'version-only',
  setup(bundler) {
    bundler.onLoad({ filter: /package\.json$/ }, ({ path }) => (path === resolve('package.json')
      ? { contents: JSON.stringify({ version: JSON.parse(readFileSync(path, 'utf8')).version }), loader: 'json' }
      : undefined))
  },
}

const results = await Promise.all(bundles.map(({ entry, ...options }) =>
  build({ entryPoints: [entry], bundle: true, minify: true, metafile: true, logLevel: 'warning', plugins: [versionOnly], ...options })))
writeFileSync('dist/third-party-licences.txt', bundledLicences(results.map(({ metafile }) => metafile)))
