import assert from 'node:assert/strict'
import { join, relative } from 'node:path'
import fc from 'fast-check'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { Disk } from '../../core/library/references/disk.ts'
import { Markdown, ParsedMarkdown } from '../../core/text/markdown.ts'
import { editsForMoves } from '../../core/library/references/move-resource.ts'
import { findResolved } from '../../core/library/references/references.ts'
import { applyEdits } from '../../core/text/text-edits.ts'
import { tempDir, writeFile } from '../support/home.ts'
import { fuzz } from './fuzz.ts'
import { mutatedMarkdown, RESOURCES } from './mutations.ts'

const nodesIn = (node) => [node, ...(node.children ?? []).flatMap(nodesIn)]

describe('the Markdown reader', () => {
  // Only within a line is the reader exact. Where a fence in a list is left open, it goes by what the author meant.
  const piece = fc.constantFrom('[', '![y](f.png)', ']', '](a.md)', '[x](b.md)', '[x](<c d.md>)', '[x](e.md "t")', '`', '``', '\\', ' ', 'word', '周', '*', '<b>', '<', '>')
  const line = fc.tuple(fc.constantFrom('', '- ', '> ', '1. ', '# '), fc.array(piece, { maxLength: 8 })).map(([lead, pieces]) => `${lead}a ${pieces.join('')}`)

  fuzz('finds the links that the full parser finds', {
    inputs: fc.array(line, { minLength: 1, maxLength: 3 }).map((lines) => lines.join('\n\n')),
    runs: 1000,
    holds(text) {
      const markdown = new Markdown(text)
      const ours = [...markdown.destinations()].filter((each) => markdown.isLink(each)).map(({ start, end }) => text.slice(start, end))
      assert.deepEqual(ours.sort(), nodesIn(fromMarkdown(text)).flatMap(({ url }) => url ?? []).sort())
      return ours.length > 0
    },
  })

  const [before, after] = [tempDir(), tempDir()]
  const moved = (path: string) => path.replace(/^docs\b/, '参考/v1')
  for (const [path, content] of Object.entries(RESOURCES)) {
    writeFile(join(before, path), content)
    writeFile(join(after, moved(path)), content)
  }
  const targetsIn = (text: string, folder: string) => findResolved(new ParsedMarkdown(text), { disk: new Disk(), resourceFolders: [folder] })
    .flatMap(({ target }) => (target ? relative(folder, target.path).replaceAll('\\', '/') : []))

  fuzz('keeps every reference when a folder moves', {
    inputs: mutatedMarkdown,
    runs: 1000,
    holds(text) {
      const edits = editsForMoves({ path: join(before, 'SKILL.md'), text }, before, [{ from: join(before, 'docs'), to: join(before, '参考/v1') }])
      const edited = applyEdits(text, edits)
      assert.deepEqual(targetsIn(edited, after), targetsIn(text, before).map(moved), JSON.stringify(edited))
      return edits.length > 0
    },
  })
})
