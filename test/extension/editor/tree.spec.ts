import assert from 'node:assert/strict'
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import * as vscode from 'vscode'
import { logActivity } from '../../../core/library/activity/log-activity.ts'
import { publishPluginStatus } from '../../../core/library/activity/plugin-status.ts'
import { claimRequest, listRequests } from '../../../core/library/activity/requests.ts'
import { recordUse } from '../../../core/library/activity/uses.ts'
import { readRecord } from '../../../core/library/skills/records.ts'
import { sessionRoot } from '../../../core/library/skills/roots.ts'
import { readOptions, saveOptions } from '../../../core/library/options/saved-options.ts'
import { changeSelection } from '../../../core/library/selection/change-selection.ts'
import { saveSessionInfo } from '../../../core/library/skills/session-info.ts'
import { recordAgentWrite } from '../../../core/features/upkeep/agent-writes.ts'
import type { Row } from '../../../extension/tree/row.ts'
import { draftOf, propose, read } from '../../support/desk.ts'
import { skillText, writeFile, writeSkill } from '../../support/home.ts'
import { waitFor } from '../../support/wait.ts'
import { rowAt, rowsAt, run, setSetting, sidesOfDiff, typeOver, useFreshHome } from './rig.ts'

describe('the Skills tree', () => {
  const rig = useFreshHome()
  const labelsAt = async (...labels: string[]) => (await rowsAt(rig, ...labels)).map(({ label }) => label)
  const tooltipOf = (row: Row) => rig.tree.resolveTreeItem({}, row).tooltip as vscode.MarkdownString
  const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString()

  it('has four groups, each of which says what to do while it is empty', async () => {
    assert.deepEqual(await labelsAt(), ['Pending', 'Session', 'Project', 'User'])
    assert.equal((await rowAt(rig, ['Pending', 'Not connected. Connect to DSH to get candidates'])).item.command?.command, 'skillDesk.connect')
    await rowAt(rig, ['Session', ''], /Keep for Session/)
    await rowAt(rig, ['Project', ''], /Accept for Project/)
    await rowAt(rig, ['User', ''], /Accept a candidate/)
  })

  it('shows a new candidate with its kind, age and task', async () => {
    await propose(rig.home, draftOf('sum-csv'))
    assert.equal((await rowAt(rig, ['Pending', 'sum-csv'])).description, 'new · just now · Do sum-csv')
  })

  it('finds the skills of the agents home that the setting names', async () => {
    const path = writeSkill(join(rig.home.agentsHome, 'skills'), 'shared')
    await setSetting('agentsHome', rig.home.agentsHome)
    try {
      assert.equal((await rowAt(rig, ['User', 'shared'])).row.path, path)
    } finally {
      await setSetting('agentsHome', undefined)
    }
    await waitFor('the row to go', async () => !(await labelsAt('User')).includes('shared'))
  })

  it('moves a skill with the unsaved edits to the files beside it', async () => {
    const path = writeSkill(rig.home.userRoot, 'deploy')
    const { document } = await vscode.window.showTextDocument(vscode.Uri.file(writeFile(join(dirname(path), 'notes.txt'), 'Old.')))
    await typeOver(document, 'Old', 'Typed')
    await run('moveToProject', { path })
    assert.equal(read(join(rig.home.projectRoot, 'deploy/notes.txt')), 'Typed.')
  })

  it('shows the approved text of an injected skill beside its change', async () => {
    const path = writeSkill(rig.home.projectRoot, 'style', { body: 'Approved.' })
    await changeSelection(rig.desk, { add: [{ path }] })
    writeSkill(rig.home.projectRoot, 'style', { body: 'Changed.' })
    await run('reviewInjectedChange', { path })
    const { left, right } = await sidesOfDiff()
    assert.deepEqual([left, right.getText()], [skillText('style', { body: 'Approved.' }), read(path)])
  })

  it('follows skills as they come, break and go', async () => {
    const path = writeSkill(rig.home.userRoot, 'deploy')
    await rowAt(rig, ['User', 'deploy'], /^$/)
    writeFile(path, '---\nname: deploy\ndescription: Tidy logs: rotate\n---\n')
    const { item } = await rowAt(rig, ['User', 'deploy'], /^broken: YAML takes this colon/)
    assert.equal(item.checkboxState, undefined)
    await rowAt(rig, ['User'], /1 broken/)
    rmSync(dirname(path), { recursive: true })
    await rowAt(rig, ['User', ''])
  })

  it('outlives the deletion of the home', async () => {
    writeSkill(rig.home.userRoot, 'deploy')
    await propose(rig.home, draftOf('before'))
    await Promise.all([rowAt(rig, ['Pending', 'before']), rowAt(rig, ['User', 'deploy'])])
    rmSync(rig.home.dshHome, { recursive: true })
    await Promise.all([rowAt(rig, ['Pending', 'Not connected. Connect to DSH to get candidates']), rowAt(rig, ['User', ''])])
    await run('accept', { candidateId: (await propose(rig.home, draftOf('after'))).id })
    await propose(rig.home, draftOf('later'))
    await Promise.all([rowAt(rig, ['Pending', 'later']), rowAt(rig, ['User', 'after'])])
  })

  it('marks a skill that another hides, but not for a session’s private one', async () => {
    for (const name of ['review', 'notes']) writeSkill(rig.home.userRoot, name)
    writeSkill(sessionRoot(rig.desk, 's').path, 'notes')
    writeSkill(rig.home.projectRoot, 'review')
    await rowAt(rig, ['User', 'review'], /^hidden by .dsh.skills.review$/)
    await rowAt(rig, ['Session'], /^1$/)
    await rowAt(rig, ['User', 'notes'], /^$/)
  })

  it('ticks what is injected', async () => {
    const path = writeSkill(rig.home.userRoot, 'deploy')
    await changeSelection(rig.desk, { add: [{ path }] })
    await rowAt(rig, ['User', 'deploy'], /selected, not connected/)
    await run('connect')
    const { item } = await rowAt(rig, ['User', 'deploy'], /injected/)
    assert.equal((item.checkboxState as { state: number }).state, vscode.TreeItemCheckboxState.Checked)
  })

  it('lists this workspace’s sessions first, says which are live, and folds long-dead ones away', async () => {
    const sessions = { Elsewhere: ['/other/app', 0], Here: [rig.home.workspace, 3], Ancient: [rig.home.workspace, 60] } as const
    for (const [title, [cwd, days]] of Object.entries(sessions)) {
      saveSessionInfo(rig.desk, title, { title, cwd, lastActiveAt: daysAgo(days) })
      writeSkill(sessionRoot(rig.desk, title).path, 'notes')
    }
    publishPluginStatus(rig.desk, { version: '0', profile: 'interactive', startedAt: daysAgo(0), liveSessions: ['Elsewhere'], optionProblems: [] })
    await rowAt(rig, ['Session', 'Elsewhere'], /^live · app$/)
    await rowAt(rig, ['Session', 'Older sessions', 'Ancient', 'notes'])
    await rowAt(rig, ['Session', 'Here'], /^3d ago · workspace$/)
    assert.deepEqual(await labelsAt('Session'), ['Here', 'Elsewhere', 'Older sessions'])
  })

  it('shows uses', async () => {
    const skillId = readRecord(rig.desk, writeSkill(rig.home.userRoot, 'deploy')).id
    for (const how of ['loaded', 'picked'] as const) recordUse(rig.desk, { skillId, how, sessionId: 's' })
    const { row } = await rowAt(rig, ['User', 'deploy'], /^2 uses · just now$/)
    assert.match(tooltipOf(row).value, /Loaded by the model ×1 · Picked ×1/)
  })

  it('redraws only the rows that a change alters, their tooltips included', async () => {
    const [used, edited] = ['used', 'edited', 'untouched'].map((name) => writeSkill(rig.home.userRoot, name))
    await run('refresh')
    for (const group of ['Pending', 'Session', 'Project', 'User']) await rowsAt(rig, group)
    const redrawn = new Set<string | undefined>()
    const following = rig.tree.onDidChangeTreeData((rows) => (rows ?? [undefined]).forEach((row) => redrawn.add(row?.id)))
    recordUse(rig.desk, { skillId: readRecord(rig.desk, used).id, how: 'loaded', sessionId: 's' })
    writeSkill(rig.home.userRoot, 'edited', { description: 'Other words.' })
    await rig.context.model.refresh('usage', 'library')
    following.dispose()
    assert.deepEqual(redrawn, new Set([`skill/${used}`, `skill/${edited}`]))
  })

  it('shows the state of a tool skill, and follows its code', async () => {
    const path = writeSkill(rig.home.userRoot, 'convert')
    await rowAt(rig, ['User', 'convert'], /^$/)
    writeFile(join(dirname(path), 'plugin.js'), 'return {}')
    assert.match((await rowAt(rig, ['User', 'convert'], /needs approval/)).item.contextValue!, /^open approveTool .*inspectTool/)
  })

  it('cuts a long shelf into pages that together hold every skill', async () => {
    for (let count = 0; count < 320; count++) writeSkill(rig.home.userRoot, `skill-${String(count).padStart(3, '0')}`)
    await rowAt(rig, ['User', '20 more'], /skill-300 – skill-319/)
    assert.equal((await labelsAt('User')).length - 1 + (await labelsAt('User', '20 more')).length, 320)
  })

  it('keeps a description’s links, images and HTML as text in the tooltip', async () => {
    writeSkill(rig.home.userRoot, 'odd', { description: '[a](command:x) ![b](https://example.test/b.png) <img src=x> $(zap)' })
    const tooltip = tooltipOf((await rowAt(rig, ['User', 'odd'])).row)
    assert.doesNotMatch(tooltip.value, /(?<!\\)[[<(]|https\\?:\\?\/\\?\//)
    assert.ok(!tooltip.isTrusted && !tooltip.supportHtml)
  })

  describe('commands on a skill', () => {
    it('move it between shelves', async () => {
      const path = writeSkill(sessionRoot(rig.desk, 's').path, 'notes')
      await run('moveToProject', { path })
      await run('moveToUser', (await rowAt(rig, ['Project', 'notes'])).row)
      await rowAt(rig, ['User', 'notes'])
      assert.deepEqual([existsSync(path), existsSync(join(rig.home.projectRoot, 'notes'))], [false, false])
    })

    for (const [set, unset, mark] of [['pin', 'unpin', 'pinned'], ['loadWhenRelevant', 'loadOnRequest', 'when relevant'], ['disable', 'enable', 'disabled']]) {
      it(`${set} and ${unset} it, and it stays on its shelf`, async () => {
        await run(set, { path: writeSkill(rig.home.projectRoot, 'notes') })
        const { row } = await rowAt(rig, ['Project', 'notes'], new RegExp(`^${mark}$`))
        assert.deepEqual([row.actions!.includes(set), row.actions!.includes(unset)], [false, true])
        await run(unset, row)
        await rowAt(rig, ['Project', 'notes'], /^$/)
      })
    }

    it('show what the agent wrote, and revert it', async () => {
      const path = writeSkill(rig.home.projectRoot, 'notes', { body: 'By the agent.' })
      await recordAgentWrite(rig.desk, path, Buffer.from(skillText('notes')), 's')
      const { command } = (await rowAt(rig, ['Project', 'notes'], /unreviewed/)).item
      await vscode.commands.executeCommand(command!.command, ...command!.arguments!)
      assert.equal((await sidesOfDiff()).left, skillText('notes'))
      await run('revertAgentWrite')
      assert.equal(read(path), skillText('notes'))
      await rowAt(rig, ['Project', 'notes'], /^$/)
    })

    it('keep what the agent wrote only as it was shown', async () => {
      const path = writeSkill(rig.home.projectRoot, 'notes')
      await recordAgentWrite(rig.desk, path, undefined, 's')
      await run('reviewAgentWrite', { path })
      writeSkill(rig.home.projectRoot, 'notes', { body: 'Written again.' })
      await run('keepAgentWrite', { path })
      assert.ok(readRecord(rig.desk, path).unreviewedSince)
      await run('keepAgentWrite', { path })
      assert.equal(readRecord(rig.desk, path).unreviewedSince, undefined)
    })
  })

  it('shows a request as waiting until a DSH takes it, and cancels it', async () => {
    const asking = run('draft', { sessionId: 'abc' })
    await waitFor('the box for a hint to take an empty answer', async () => {
      await vscode.commands.executeCommand('workbench.action.acceptSelectedQuickOpenItem')
      return listRequests(rig.desk).length > 0
    })
    await asking
    await rowAt(rig, ['Pending', 'Waiting for DSH'], /Draft from Session abc/)
    claimRequest(rig.desk, listRequests(rig.desk)[0].id)
    await run('cancelRequest', (await rowAt(rig, ['Pending', 'DSH is drafting'])).row)
    assert.deepEqual(listRequests(rig.desk), [])
  })

  it('answers why nothing was drafted in the activity log, as turns go by', async () => {
    await run('showActivity')
    logActivity(rig.desk, { outcome: 'too-few-calls', sessionId: 's', turn: 1, task: 'Say hello' })
    await waitFor('the line', () => /turn 1\s+> Say hello\s+Nothing was drafted/.test(vscode.window.activeTextEditor!.document.getText()))
  })

  const problems = [
    ['a damaged state file', /damaged state file.*selection\.json/, () => writeFile(join(rig.home.stateDir, 'selection.json'), '{"format":1,"mo')],
    ['state of a newer format', /newer Skill Desk/, () => writeFile(join(rig.home.stateDir, 'format.json'), '{"format":99}')],
    ['a wrong option', /"minToolCalls" must be/, () => saveOptions(rig.desk, 'row', { minToolCalls: 'many' })],
    ['a link that loops', /is a link that loops/, () => {
      mkdirSync(rig.home.userRoot)
      symlinkSync('loop', join(rig.home.userRoot, 'loop'))
    }],
  ] as const
  for (const [what, message, cause] of problems) {
    it(`reports ${what} above the groups`, async () => {
      await cause()
      await waitFor('the report', async () => message.test((await labelsAt())[0]))
    })
  }

  it('hands the plugin only the options that the person set', async () => {
    const inForce = () => readOptions(rig.desk, { minToolCalls: 7, maxResults: 4, presets: ['code'] }).values
    const settings = { 'drafting.minToolCalls': 3, 'drafting.model': { provider: 'p', model: 'm' }, 'search.presets': [], 'search.replaceTools': [] }
    try {
      for (const [key, value] of Object.entries(settings)) await setSetting(key, value)
      await waitFor('the options', () => inForce().replaceTools.length === 0)
      const { minToolCalls, maxResults, presets, model } = inForce()
      assert.deepEqual([minToolCalls, maxResults, presets, model], [3, 4, ['code'], { provider: 'p', model: 'm' }])
    } finally {
      for (const key of Object.keys(settings)) await setSetting(key, undefined)
    }
    await waitFor('the row’s value again', () => inForce().minToolCalls === 7 && inForce().replaceTools.length === 1)
  })
})
