import assert from 'node:assert/strict'
import { join } from 'node:path'
import type { Report } from '../../../core/features/checks/report.ts'
import { MAX_FRONT_MATTER_BYTES, MAX_SKILL_BYTES } from '../../../core/base/limits.ts'
import { CLI_PATH } from '../../support/cli.ts'
import { createHome, writeFile } from '../../support/home.ts'
import { startProcess } from '../../support/process.ts'
import { withFences } from '../format/marked.ts'

const KEYS = 'name: a\ndescription: b\n'
const fill = (piece: string, bytes: number) => piece.repeat(Math.floor((bytes - 100) / Buffer.byteLength(piece)))

/** Checks and fixes the files in a process with little memory. Input that takes more than linear time runs into mocha's timeout. */
async function checkUnderCap(texts: string[]): Promise<Report[]> {
  const home = createHome()
  const paths = texts.map((text, index) => writeFile(join(home.workspace, String(index).padStart(3, '0'), 'a/SKILL.md'), text))
  for (const path of paths) writeFile(join(path, '../references/a.md'), '# A')
  const args = ['--max-old-space-size=256', CLI_PATH, 'check', home.workspace, '--fix', '--json']
  const { stdout, stderr } = await startProcess(process.execPath, args, { env: home.env }).exit
  assert.equal(stderr, '')
  return JSON.parse(stdout)
}

describe('checks within the limits', () => {
  it('gets through the worst bodies that are within the limit', async () => {
    const pieces = [
      '[', '](', '[a](b) ', '[a](b)\n', '`[a](b)\n', '[a](#b)\n# h\n', '`', '```\n', '<!--', '<!-- -->\n', ' ', '\n', '.a', 'a/', 'references/b.md ',
      '\u200b ', '/home/ana/ ', '# _a_\n', '# a\n', '=\n', '> ', '-', '周', '](((', '$ARGUMENTS ', '${CLAUDE_SKILL_DIR}/a ', ' !`a`',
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
