import assert from 'node:assert/strict'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import * as vscode from 'vscode'
import { connect } from '../../core/features/setup/connect/connect.ts'
import { isConnected } from '../../core/features/setup/connect/connection.ts'
import { copyFolder, versionIn } from '../../core/features/setup/connect/plugin-copy.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { type Desk, locateDesk } from '../../core/store/desk.ts'
import { VERSION } from '../../core/base/version.ts'
import { tempDir, writeFile, writeSkill } from '../support/home.ts'
import { projectPath } from '../support/project.ts'
import { hostHome } from '../support/runner/host-job.ts'
import { waitFor } from '../support/wait.ts'

const run = (command: string) => vscode.commands.executeCommand(`skillDesk.${command}`)
const useHome = (path?: string) => vscode.workspace.getConfiguration('skillDesk').update('dshHome', path, vscode.ConfigurationTarget.Global)

describe('setup commands, on the home that the setting names', () => {
  let desk: Desk

  beforeEach(async () => {
    desk = locateDesk({ dshHome: tempDir() })
    await vscode.extensions.getExtension('skill-desk.dsh-skill-desk')!.activate()
  })
  afterEach(async () => {
    await vscode.commands.executeCommand('workbench.action.closeAllEditors')
    await vscode.commands.executeCommand('notifications.clearAll')
    await useHome(undefined)
  })

  it('connect and disconnect that home, and not the one in DSH_HOME', async () => {
    await useHome(desk.dshHome)
    await run('connect')
    assert.ok(isConnected(desk))
    assert.ok(!isConnected(locateDesk(hostHome())))
    await run('disconnect')
    assert.ok(!isConnected(desk))
  })

  it("take over skill-injector's selection only on request", async () => {
    const path = writeSkill(join(desk.dshHome, 'skills'), 'house-style')
    writeFile(join(desk.dshHome, 'settings.yaml'), 'skill-injector:\n  mode: start-only\n  selected: [house-style]\n')
    await useHome(desk.dshHome)
    await run('connect')
    assert.deepEqual(readSelection(desk).skills, [])
    await run('takeOverInjector')
    assert.deepEqual(readSelection(desk), { mode: 'start-only', skills: [{ name: 'house-style', path }] })
  })

  it('update a plugin that an earlier release connected', async () => {
    await connect(desk, projectPath())
    writeFile(join(copyFolder(desk), 'package.json'), '{"version":"0.0.9"}')
    rmSync(join(copyFolder(desk), 'dist/plugin.js'))
    await useHome(desk.dshHome)
    await waitFor('the update', () => versionIn(copyFolder(desk)) === VERSION)
    assert.deepEqual(readFileSync(join(copyFolder(desk), 'dist/plugin.js')), readFileSync(projectPath('dist/plugin.js')))
  })

  it("open Doctor's report, which follows a connect", async () => {
    await useHome(desk.dshHome)
    await run('doctor')
    const { document } = vscode.window.activeTextEditor!
    await waitFor('the report', () => document.getText().includes(desk.dshHome))
    assert.match(document.getText(), /Not connected/)
    await run('connect')
    await waitFor('the new report', () => document.getText().includes('Connected for every profile.'))
  })
})
