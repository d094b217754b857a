import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { parseSkill } from '../../../core/text/front-matter/skill-file.ts'
import { importFromDsh } from '../../support/dsh/hosts.ts'
import { tempDir, writeFile } from '../../support/home.ts'

const { Context } = await importFromDsh('cordis')
const { default: LocalFileSystem } = await importFromDsh('dsh-fs-local')
const { FileSystemSkillProvider } = await importFromDsh('dsh-skill-filesystem')

/** All that DSH takes from a skill; undefined where it drops the file. */
export type Reading = Record<string, unknown> | undefined

/** What DSH's own loader, over its own file service, reads in a root, by path. */
export async function loadWithDsh(root: string): Promise<Map<string, Reading>> {
  const context = new Context()
  await context.plugin(LocalFileSystem, { cwd: root })
  const control = { signal: new AbortController().signal, invalidate() {} }
  const provider = new FileSystemSkillProvider(context, control, { includeDefaultRoots: false, customSkillDirs: [root], watch: false })
  const readings = new Map<string, Reading>()
  const listed = await provider.list({})
  for (const candidate of Array.isArray(listed) ? listed : listed.candidates) {
    const { name, description, whenToUse, metadata, invocation, content } = (await provider.get(candidate, {}))!
    readings.set(candidate.path!, { name, description, whenToUse, metadata, ...invocation, body: content })
  }
  return readings
}

export async function readAllWithDsh(files: (string | Uint8Array)[]): Promise<Reading[]> {
  const root = tempDir()
  const paths = files.map((file, index) => writeFile(join(root, `${index}.md`), file))
  const readings = await loadWithDsh(root)
  rmSync(root, { recursive: true })
  return paths.map((path) => readings.get(path))
}

function ourReading(file: string | Uint8Array): Reading {
  const parsed = parseSkill(file)
  return parsed.loads ? { whenToUse: undefined, metadata: undefined, ...parsed.fields, body: parsed.body } : undefined
}

/** Returns how many of the files DSH loads. */
export async function assertAgreement(files: (string | Buffer)[]): Promise<number> {
  const readings = await readAllWithDsh(files)
  for (const [index, file] of files.entries()) {
    const label = `on ${JSON.stringify(file.toString().slice(0, 400))}`
    assert.deepEqual(ourReading(Buffer.from(file)), readings[index], label)
    if (typeof file === 'string') assert.deepEqual(ourReading(file), readings[index], label)
  }
  return readings.filter(Boolean).length
}
