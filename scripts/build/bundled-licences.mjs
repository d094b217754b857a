import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/
const LICENCE_FILE = /^(licen[cs]e|copying|notice)|^third-?party-?notices/i

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  const texts = readdirSync(folder)
    .filter((file) => LICENCE_FILE.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim())
  if (texts.length === 0 && !license) throw new Error(`${name} is bundled but states no licence.`)
  const body = texts.join('\n\n') || `By ${author?.name ?? author ?? 'its authors'}. The package holds no licence file.`
  return `${'-'.repeat(80)}\n${name} ${version}${license ? ` (${license})` : ''}\n\n${body}\n`
}

/** The licence of every package that put code into the bundles which esbuild's `metafiles` describe. */
export function bundledLicences(metafiles) {
  const inputs = metafiles.flatMap(({ outputs }) => Object.values(outputs)).flatMap((output) => Object.entries(output.inputs))
  const folders = inputs
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([path]) => PACKAGE_FOLDER.exec(path)?.[0] ?? [])
  const notices = [...new Set([...new Set(folders)].map(noticeOf))].sort()
  return ['The files in this folder bundle these libraries.\n', ...notices].join('\n')
}
