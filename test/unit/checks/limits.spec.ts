import assert from 'node:assert/strict'
import { truncateSync } from 'node:fs'
import { join } from 'node:path'
import type { Report } from '../../../core/checks/report.ts'
import { MAX_FRONT_MATTER_BYTES, MAX_SKILL_BYTES } from '../../../core/limits.ts'
import { CLI_PATH } from '../../support/cli.ts'
import { createHome, writeFile } from '../../support/home.ts'
import { startProcess } from '../../support/process.ts'
import { withFences } from '../format/marked.ts'

const KEYS = 'name: a\ndescription: b\n'
const fill = (piece: string, bytes: number) => piece.repeat(Math.floor((bytes - 100) / Buffer.byteLength(piece)))
const laughs = Array.from({ length: 30 }, (_, level) => `l${level + 1}: &l${level + 1} [*l${level}, *l${level}, *l${level}]`).join('\n')

/** Checks and fixes the files in a process with little memory. Input that takes more than linear time runs into mocha's timeout. */
async function checkUnderCap(texts: string[], prepare: (paths: string[]) => void = () => {}): Promise<Report[]> {
  const home = createHome()
  const paths = texts.map((text, index) => writeFile(join(home.workspace, String(index).padStart(3, '0'), 'a/SKILL.md'), text))
  for (const path of paths) writeFile(join(path, '../references/a.md'), '# A')
  prepare(paths)
  const args = ['--max-old-space-size=256', CLI_PATH, 'check', home.workspace, '--fix', '--json']
  const { stdout, stderr } = await startProcess(process.execPath, args, { env: home.env }).exit
  assert.equal(stderr, '')
  return JSON.parse(stdout)
}

describe('limits of the checks', () => {
  it('refuses what is past a limit, and names the limit', async () => {
    const reports = await checkUnderCap([
      '',
      withFences(`${KEYS}notes: ${'周'.repeat(MAX_FRONT_MATTER_BYTES / 3)}`),
      withFences(`${KEYS}deep: ${'['.repeat(9000)}${']'.repeat(9000)}`),
      withFences(`${KEYS}l0: &l0 x\n${laughs}`),
      withFences(KEYS + Array.from({ length: 101 }, (_, index) => `k${index}: [&a${index} x, *a${index}]`).join('\n')),
    ], ([huge]) => truncateSync(huge!, 2 ** 32))
    assert.deepEqual(reports.map(({ loads, diagnostics }) => [loads, ...diagnostics.map(({ code, message }) => [code, /limit of \d+ \w+/.exec(message)?.[0]])]), [
      [false, ['limit.file-size', 'limit of 2 MB']],
      [false, ['limit.front-matter', 'limit of 64 KB']],
      [false, ['limit.front-matter', 'limit of 200 levels']],
      [false, ['limit.aliases', 'limit of 100 YAML']],
      [false, ['limit.aliases', 'limit of 100 YAML']],
    ])
  })

  it('gets through the worst bodies that are within the limit', async () => {
    const pieces = [
      '[', '](', '[a](b) ', '[a](b)\n', '`[a](b)\n', '[a](#b)\n# h\n', '`', '```\n', '<!--', '<!-- -->\n', ' ', '\n', '.a', 'a/', 'references/b.md ',
      '\u200b ', '/home/ana/ ', '# _a_\n', '# a\n', '=\n', '> ', '-', '周', '](((',
    ]
    const reports = await checkUnderCap(pieces.map((piece) => withFences(KEYS, `[a](#b)\n${fill(piece, MAX_SKILL_BYTES)}`)))
    assert.deepEqual(reports.map(({ loads }) => loads), pieces.map(() => true))
  })

  it('gets through the worst front matter that is within the limit', async () => {
    const pieces = ['[', '{a: ', '- ', '? ', 'a: b: c\n', ' ', '\n', '\t', '@a, ', '# c\n', 'a #', '<!--', 'text\n']
    const texts = pieces.map((piece) => withFences(`${KEYS}x: ${fill(piece, MAX_FRONT_MATTER_BYTES)}]`))
    const unfenced = ['[', ' ', '\n', 'text\n', '<!--'].map((piece) => `---\n${fill(piece, MAX_SKILL_BYTES)}`)
    assert.equal((await checkUnderCap([...texts, ...unfenced])).length, texts.length + unfenced.length)
  })
})
