import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import * as vscode from 'vscode'
import { SEVERITY_OF } from '../../../core/text/front-matter/codes.ts'
import { OPTIONS } from '../../../core/library/options/options.ts'
import { read } from '../../support/desk.ts'
import { projectPath } from '../../support/project.ts'
import { activated } from './rig.ts'

describe('the manifest', () => {
  const text = read(projectPath('package.json'))
  const { contributes } = JSON.parse(text)
  const settings = Object.assign({}, ...contributes.configuration.map(({ properties }: { properties: object }) => properties))

  it('names only commands that are registered', async () => {
    await activated()
    const registered = await vscode.commands.getCommands()
    const named = [...text.matchAll(/"command": "(.+?)"/g)].map(([, command]) => command)
    assert.deepEqual([...new Set(named)].filter((command) => !registered.includes(command)), [])
  })

  it('has one walkthrough, whose steps each have a picture and a button that runs a registered command, in both languages', async () => {
    await activated()
    const registered = await vscode.commands.getCommands()
    const [{ steps }, ...others] = contributes.walkthroughs
    assert.deepEqual([steps.map(({ id }: { id: string }) => id), others], [['connect', 'learn', 'review', 'inject', 'repair'], []])
    for (const file of ['package.nls.json', 'package.nls.zh-cn.json']) {
      const strings = JSON.parse(read(projectPath(file)))
      for (const { id, description, media } of steps) {
        const commands = [...strings[description.slice(1, -1)].matchAll(/\(command:(.+?)\)/g)].map(([, command]) => command)
        assert.ok(existsSync(projectPath(media.image)) && commands.length > 0, id)
        assert.deepEqual(commands.filter((command) => !registered.includes(command)), [])
      }
    }
  })

  it('has a string for each placeholder, and none to spare', () => {
    const placeholders = new Set([...text.matchAll(/"%(.+?)%"/g)].map(([, key]) => key))
    assert.deepEqual(placeholders, new Set(Object.keys(JSON.parse(read(projectPath('package.nls.json'))))))
  })

  it('offers each drafting and search option with the plugin’s own default', () => {
    for (const [name, { fallback }] of Object.entries(OPTIONS).filter(([name]) => name !== 'home' && name !== 'acceptFromChat')) {
      const setting = settings[`skillDesk.drafting.${name}`] ?? settings[`skillDesk.search.${name}`]
      assert.ok(setting, name)
      if (fallback !== undefined) assert.deepEqual(setting.default, fallback, name)
    }
  })

  it('lets no workspace set a home or an option', () => {
    const guarded = Object.keys(settings).filter((key) => /Home$|\.drafting\.|\.search\./.test(key))
    assert.ok(guarded.includes('skillDesk.dshHome') && guarded.includes('skillDesk.drafting.endpoint'))
    assert.deepEqual(guarded.filter((key) => settings[key].scope !== 'machine'), [])
  })

  it('lists every check that can be switched off', () => {
    const codes = Object.entries(SEVERITY_OF).filter(([, severity]) => severity !== 'error').map(([code]) => code)
    assert.deepEqual(settings['skillDesk.checks.ignore'].items.enum.toSorted(), codes.sort())
  })
})
