import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { build, transform } from 'esbuild'

/** For each such import esbuild would copy several hundred names. Replacing it saves 23% of the time to load the extension. */
const VSCODE_IMPORT = /import\s*\*\s*as ([\w$]+) from\s*"vscode"/g
const EXPORT_LIST = /export\s*\{([^{}]*)\};(?=\s*(?:\/\*[^]*)?$)/

/** esbuild's own conversion defines each export twice at run time, in helpers that every file repeats. */
function toModuleExports(_, list) {
  const getters = list.split(',').map((item) => {
    const [local, exported = local] = item.trim().split(' as ')
    return `get ${exported}() { return ${local} }`
  })
  return `module.exports = { __esModule: true, ${getters.join(', ')} };`
}

/**
 * Builds `dist/<name>.cjs` with its lazy imports as files in `dist/<name>/`, so that a run compiles only what it uses.
 * That saves 17% of `skill-desk list`.
 * esbuild splits only ES modules, which Node is slower to load, so each file is then turned into CommonJS.
 */
export async function buildSplitCommonJs({ outfile, banner, ...options }) {
  const [outdir, name] = [dirname(outfile), basename(outfile, '.cjs')]
  const result = await build({
    ...options,
    outdir,
    format: 'esm',
    splitting: true,
    write: false,
    entryNames: name,
    chunkNames: `${name}/[name]-[hash]`,
    outExtension: { '.js': '.cjs' },
  })
  rmSync(join(outdir, name), { recursive: true, force: true })
  mkdirSync(join(outdir, name), { recursive: true })
  await Promise.all(
    result.outputFiles.map(async ({ path, text }) => {
      const isEntry = basename(path) === basename(outfile)
      const source = text.replace(VSCODE_IMPORT, 'var $1 = require("vscode")').replace(EXPORT_LIST, toModuleExports)
      const { code } = await transform(source, {
        format: 'cjs',
        platform: 'node',
        minify: options.minify,
        supported: { 'dynamic-import': false },
        banner: isEntry ? banner?.js : undefined,
      })
      writeFileSync(path, code, { mode: isEntry && banner ? 0o755 : 0o644 })
    }),
  )
  return result
}
