import assert from 'node:assert/strict'
import { join } from 'node:path'
import { addConnectEntries, removeConnectEntries } from '../../../core/features/setup/connect/connect-entries.ts'
import { importFromDsh } from '../../support/dsh/hosts.ts'
import { tempDir, writeFile } from '../../support/home.ts'
import { PATCH_FILES, USER_FILE } from './patch-files.ts'

const { composeEntries, loadOverlayPatches } = await importFromDsh('dsh-app-boot')

const add = (text: string) => addConnectEntries(text, 'cordis.patch.yml')
const remove = (text: string) => removeConnectEntries(text, 'cordis.patch.yml')

describe("Connect's entries in a patch file", () => {
  const dir = tempDir()

  it('brings those of release 0.1.0 up to date, and keeps the options on them', () => {
    const current = add(USER_FILE).replace('name: dsh-skill-desk\n', '$&          config: { minToolCalls: 5 }\n')
    const released = `((has) => has('./') || !has('../../'))((up) => process.getBuiltinModule('fs').existsSync(new URL(up + 'node_modules/dsh-skill-desk/package.json', baseUrl)))`
    assert.equal(add(current.replace(/\(\(has\).*\)\)\)/, released)), current)
  })
  const readAsDsh = (text: string) => loadOverlayPatches('dsh', writeFile(join(dir, 'patch.yml'), text))
  const connectedRow = (text: string) => composeEntries([readAsDsh(text)]).find(({ id }) => id === 'skill-desk-connect')?.config[0]

  for (const [title, original] of Object.entries(PATCH_FILES)) {
    it(`go in once and come out without a trace, given ${title}`, () => {
      const connected = add(original)
      assert.deepEqual(connectedRow(connected), { id: 'skill-desk', name: 'dsh-skill-desk' })
      assert.deepEqual(readAsDsh(connected).slice(2), readAsDsh(original))
      assert.equal(add(connected), connected)
      assert.equal(remove(connected), original)
      assert.equal(remove(original), original)
      if (original.includes('\r\n')) assert.doesNotMatch(connected, /(?<!\r)\n/)
    })
  }

  it("leave the user's text in one piece", () => {
    assert.ok(add(USER_FILE).endsWith(USER_FILE))
  })

  for (const original of ['', '# only a comment', '---', '---\n# nothing\n']) {
    it(`leave an empty list in ${JSON.stringify(original)}, with which DSH would not start`, () => {
      assert.throws(() => readAsDsh(original), /must be a top-level YAML array/)
      assert.ok(remove(add(original)).includes(original.replace('---\n', '')))
      assert.ok(connectedRow(add(original)))
      assert.deepEqual(readAsDsh(remove(add(original))), [])
    })
  }

  it("let the user's own patch configure the row", () => {
    assert.deepEqual(connectedRow(add('- id: skill-desk\n  config: { minToolCalls: 5 }\n')).config, { minToolCalls: 5 })
  })

  const withOptions: Record<string, string> = {
    block: add(USER_FILE).replace('name: dsh-skill-desk\n', '$&          config:\n            minToolCalls: !!js 2 + 3 # mine\n'),
    flow: add('[{id: a}]').replace('name: dsh-skill-desk', '$&, config: {minToolCalls: !!js "2 + 3"}'),
  }
  for (const [style, text] of Object.entries(withOptions)) {
    it(`keep options written on the row for the next connect, in ${style} style`, () => {
      assert.doesNotMatch(remove(text), /skill-desk-connect/)
      assert.deepEqual(connectedRow(add(remove(text))).config, { minToolCalls: { __jsExpr: '2 + 3' } })
    })
  }

  it('leave a row that the user added to the same insert', () => {
    const text = add('[]\n').replace('name: dsh-skill-desk\n', '$&    - id: mine\n      name: mine\n')
    assert.equal(remove(text), '- insert:\n    - id: mine\n      name: mine\n')
  })

  it('leave the comments that the user wrote among them', () => {
    const comments = '          # config:\n# mine\n'
    assert.equal(remove(add('- id: a\n').replace('          name: dsh-skill-desk\n', `${comments}$&`)), `${comments}- id: a\n`)
  })

  it('take an anchor on them along', () => {
    assert.equal(remove(add('[{id: a}]').replace('{insert', '&ours {insert')), '[{id: a}]')
  })

  it('refuse to take a row of the user along with the group', () => {
    const text = add('[]\n').replace('name: dsh-skill-desk\n', '$&        - id: mine\n          name: mine\n')
    assert.throws(() => remove(text), /move your own rows out of the group/)
  })

  it('are put back whole when one of the two was deleted', () => {
    const [group, standDown] = add('[]\n').split(/^(?=- id)/m)
    assert.equal(add(group!), add('[]\n'))
    assert.equal(add(standDown!), add('[]\n'))
  })

  const unreadable: [string, RegExp][] = [
    ['- id: a\n config: [\n', /not valid YAML.*line 2/],
    ['- id: a\n---\n- id: b\n', /not valid YAML/],
    ['# mine\r- id: a\r', /end in CR alone/],
    ['plugins:\n  - a\n', /must be a YAML list/],
    ['!!seq # mine\n', /must be a YAML list/],
  ]
  for (const [text, message] of unreadable) {
    it(`refuse ${JSON.stringify(text)}, naming the cause`, () => assert.throws(() => add(text), message))
  }
})
