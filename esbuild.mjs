import { writeFileSync } from 'node:fs'
import { build } from 'esbuild'
import { bundledLicences } from './scripts/build/bundled-licences.mjs'
import { buildDictionary, DICTIONARY_NOTICE } from './scripts/build/dictionary.mjs'
import { narrowEntries } from './scripts/build/narrow-entries.mjs'
import { buildSplitCommonJs } from './scripts/build/split-commonjs.mjs'
import { trim } from './scripts/build/trim.mjs'

// Bundled CommonJS libraries call require(), which an ES module lacks.
const REQUIRE_BANNER =
  'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);'
const SHEBANG = '#!/usr/bin/env node'
const node = { platform: 'node', target: 'node20', format: 'cjs', mainFields: ['module', 'main'] }
const browser = { platform: 'browser', target: 'es2022', format: 'iife' }

const bundles = [
  { ...node, entry: 'dsh-plugin/index.ts', outfile: 'dist/plugin.js', format: 'esm', banner: { js: REQUIRE_BANNER } },
  { ...node, entry: 'dsh-plugin/runtime/masking-thread.ts', outfile: 'dist/masking-thread.cjs' },
  { ...node, entry: 'dsh-plugin/drafting/background-preload.ts', outfile: 'dist/background-preload.cjs' },
  { ...node, entry: 'dsh-plugin/trial/index.ts', outfile: 'dist/trial-plugin.js', format: 'esm', banner: { js: REQUIRE_BANNER } },
  { ...node, entry: 'core/features/evidence/trials/janitor.ts', outfile: 'dist/trial-janitor.cjs' },
  { ...node, entry: 'cli/main.ts', outfile: 'dist/cli.cjs', banner: { js: SHEBANG }, builder: buildSplitCommonJs },
  { ...node, entry: 'language-server/main.ts', outfile: 'dist/language-server.cjs', banner: { js: SHEBANG } },
  { ...node, entry: 'extension/main.ts', outfile: 'dist/extension.cjs', external: ['vscode'], builder: buildSplitCommonJs },
  { ...node, entry: 'extension/worker/main.ts', outfile: 'dist/worker.cjs' },
  { ...browser, entry: 'dsh-plugin/web/client.ts', outfile: 'dist/web-client.js' },
  { ...browser, entry: 'extension/library/webview/main.ts', outfile: 'dist/library.js' },
]

const results = await Promise.all(
  bundles.map(({ entry, builder = build, ...options }) =>
    builder({
      entryPoints: [entry],
      bundle: true,
      minify: true,
      metafile: true,
      logLevel: 'warning',
      plugins: [trim, narrowEntries],
      define: options.format === 'cjs' ? { 'import.meta.filename': '__filename' } : {},
      ...options,
    }),
  ),
)
await buildDictionary('dist/dictionary.json')
const licences = bundledLicences(results.map(({ metafile }) => metafile))
writeFileSync('dist/third-party-licences.txt', `${DICTIONARY_NOTICE}\n\n${licences}`)
