import assert from 'node:assert/strict'
import { join } from 'node:path'
import { addConnectEntries, removeConnectEntries } from '../../core/features/setup/connect/connect-entries.ts'
import { importFromDsh } from '../support/dsh/hosts.ts'
import { tempDir, writeFile } from '../support/home.ts'
import { PATCH_FILES } from '../unit/connect/patch-files.ts'
import { fuzz, unlessRefused } from './fuzz.ts'
import { mutated } from './mutations.ts'

const { loadOverlayPatches } = await importFromDsh('dsh-app-boot')

const PIECES = [
  ...' \t\n#-,[]{}:"\'', '\r\n', '\n\n', '  ', '- ', '-\n  ', '# note-1\n', ' # note-2', '  # note-3\n', '---\n', '--- ', '...\n', '[]', '[]\n', '&a ', '*a',
  '- id: other\n', '{id: other}, ', '    - id: row\n', '  disabled: true\n', '          config: {a: 1}\n', '          # note-4\n', '|\n', '周',
]
const path = join(tempDir(), 'patch.yml')

function readAsDsh(text: string) {
  try {
    return loadOverlayPatches('dsh', writeFile(path, text))
  } catch {
    return undefined
  }
}

/** The user's patches and inserted rows, without Connect's and without the options that Disconnect keeps from its row. */
function othersIn(patches) {
  const isOthers = (entry) => entry?.id !== 'skill-desk-connect' && entry?.id !== 'skill-desk'
  return patches.flatMap((patch) => (Array.isArray(patch.insert) ? patch.insert : [patch])).filter(isOthers)
}

function hasOurRow(patches): boolean {
  return patches.some(({ insert }) => Array.isArray(insert) && insert.some((group) => group?.config?.[0]?.id === 'skill-desk'))
}

describe("Connect's entries", () => {
  const originals = Object.values(PATCH_FILES)

  fuzz('go into any file that DSH reads, change nothing else, and come out without a trace', {
    inputs: mutated(originals, [...PIECES, '!!seq ', '!!map ', '!!js ', '|+\n']),
    runs: 1000,
    holds(original) {
      const before = readAsDsh(original)
      const connected = unlessRefused(() => addConnectEntries(original, path))
      if (!before || connected === undefined) return false
      const [group, standDown, ...rest] = readAsDsh(connected) ?? []
      assert.deepEqual([group?.insert[0].id, standDown?.id, rest], ['skill-desk-connect', 'skill-desk-connect', before])
      assert.equal(addConnectEntries(connected, path), connected)
      assert.equal(removeConnectEntries(connected, path), original)
    },
  })

  fuzz("come out of a file that was edited since, and leave the user's rows and comments", {
    inputs: mutated(originals.map((text) => addConnectEntries(text, path)), PIECES),
    runs: 1000,
    holds(edited) {
      const before = readAsDsh(edited)
      const disconnected = unlessRefused(() => removeConnectEntries(edited, path))
      if (!before || !hasOurRow(before) || disconnected === undefined) return false
      const after = readAsDsh(disconnected)
      assert.ok(after, `DSH cannot read ${JSON.stringify(disconnected)}`)
      assert.deepEqual(othersIn(after), othersIn(before))
      for (const [comment] of edited.matchAll(/^# note-\d\r?$/gm)) assert.ok(disconnected.includes(comment.trimEnd()), comment)
    },
  })
})
