import assert from 'node:assert/strict'
import { readFileSync, statSync } from 'node:fs'
import { posix } from 'node:path'
import { promisify } from 'node:util'
import yauzl from 'yauzl'
import manifest from '../../package.json' with { type: 'json' }
import { packagedTarball, packagedVsix } from '../support/packaged.ts'
import { runChecked } from '../support/process.ts'
import { projectPath } from '../support/project.ts'

async function vsixFiles(): Promise<string[]> {
  const zip = await promisify(yauzl.open)(await packagedVsix())
  const names: string[] = []
  await new Promise((resolve, reject) => zip.on('entry', ({ fileName }) => names.push(fileName)).on('end', resolve).on('error', reject))
  return names.filter((name) => name.startsWith('extension/')).map((name) => name.slice('extension/'.length))
}

async function tarballFiles(): Promise<string[]> {
  return (await runChecked('tar', ['-tzf', await packagedTarball()])).trim().split('\n').map((name) => name.slice('package/'.length))
}

/** Every file of ours that the manifest names, wherever in it. */
const named = [...JSON.stringify({ ...manifest, scripts: undefined }).matchAll(/"((?:\.\/)?(?:dist|media)\/[^"]+|\.\/[^"/]+\.(?:yml|json))"/g)]
  .map(([, path]) => posix.normalize(path!))

for (const [format, listFiles] of Object.entries({ '.vsix': vsixFiles, '.tgz': tarballFiles })) {
  describe(`the ${format}`, () => {
    let files: string[]
    before(async () => { files = await listFiles() })

    it('holds every file that the manifest names, the translations and the licences', () => {
      assert.ok(named.includes('dist/plugin.js') && named.includes('cordis.patch.yml'))
      const wanted = [...named, 'dist/background-preload.cjs', 'dist/dictionary.json', 'dist/library.js', 'dist/masking-thread.cjs', 'locale/en.json', 'locale/zh.json', 'dist/third-party-licences.txt', 'package.nls.json']
      assert.deepEqual(wanted.filter((file) => !files.includes(file)), [])
      assert.ok(files.some((file) => file.startsWith('LICENSE')))
    })

    it('holds no tests, corpus, sources or source maps', () => {
      assert.deepEqual(files.filter((file) => /(^|\/)(test|corpus|node_modules|scripts|\.[^/]+)(\/|$)|\.(ts|map|jsonl|gz)$/.test(file)), [])
    })
  })
}

describe('the bundles', () => {
  it('keep the .vsix under 5 MB', async () => {
    assert.ok(statSync(await packagedVsix()).size < 5_000_000)
  })

  it('come with the licence of each library in them, and of no other', () => {
    const licences = readFileSync(projectPath('dist/third-party-licences.txt'), 'utf8')
    for (const library of ['gray-matter', 'minisearch', 'vscode-languageclient', 'vscode-languageserver', 'yaml', 'zod']) {
      assert.match(licences, new RegExp(`^${library} \\d.*\\n\\n[^]{0,300}Copyright`, 'm'))
    }
    assert.doesNotMatch(licences, /^(mocha|@deepseek-ai\/\S+) \d/m)
  })
})
