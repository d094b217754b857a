import assert from 'node:assert/strict'
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { readActivity } from '../../core/library/activity/activity.ts'
import { listVersions } from '../../core/library/skills/versions.ts'
import { readRecord } from '../../core/library/skills/records.ts'
import { readTextBeforeAgent, revertAgentWrite } from '../../core/features/upkeep/agent-writes.ts'
import { changeSelection } from '../../core/library/selection/change-selection.ts'
import { createDesk, propose, read, updateOf } from '../support/desk.ts'
import { runHeadless } from '../support/dsh/headless.ts'
import { isOld } from '../support/dsh/hosts.ts'
import { bash } from '../support/dsh/model.ts'
import { suiteModel, suiteWeb } from '../support/dsh/suite.ts'
import { WebDsh } from '../support/dsh/web.ts'
import { skillText, writeFile, writeSkill } from '../support/home.ts'
import { acceptCandidate } from '../../core/features/review/accept.ts'
import { runChecked } from '../support/process.ts'
import { waitFor } from '../support/wait.ts'

describe('a skill that the agent writes with a file tool', () => {
  const model = suiteModel()

  it('marks the skills that the agent writes or edits as unreviewed, and no other file', async () => {
    const { home, desk } = createDesk()
    const edited = writeSkill(home.projectRoot, 'edited', { body: 'Old step.' })
    const untouched = writeSkill(home.projectRoot, 'untouched')
    const created = join(home.projectRoot, 'created/SKILL.md')
    const original = read(edited)
    await runHeadless({ home, model, prompt: 'Write skills', config: { enabled: false }, steps: [
      { tool: 'write', args: { file_path: '.dsh/skills/created/SKILL.md', content: skillText('created') } },
      { tool: 'write', args: { file_path: '.dsh/skills/created/notes.md', content: 'Notes.' } },
      { tool: 'read', args: { file_path: edited } },
      { tool: 'edit', args: { file_path: edited, old_string: 'Old', new_string: 'New' } },
      { tool: 'edit', args: { file_path: edited, old_string: 'New', new_string: 'Newer' } },
      { tool: 'read', args: { file_path: untouched } },
      { tool: 'edit', args: { file_path: untouched, old_string: 'Not there', new_string: 'x' } },
    ] })
    const writes = readActivity(desk).filter(({ outcome }) => outcome === 'agent-write' || outcome === 'fault')
    assert.deepEqual(writes.map(({ skills }) => skills), [['created'], ['edited'], ['edited']])
    assert.equal(readRecord(desk, untouched).unreviewedSince, undefined)
    assert.deepEqual([readTextBeforeAgent(desk, created), readTextBeforeAgent(desk, edited)], [undefined, original])
    await revertAgentWrite(desk, created)
    await revertAgentWrite(desk, edited)
    assert.deepEqual([existsSync(created), read(edited)], [false, original])
  })

  it('is not injected when the agent edits it in the repository that a user skill links to', async () => {
    const { home, desk } = createDesk()
    const real = writeSkill(join(home.workspace, 'shared'), 'style', { body: 'Approved step.' })
    mkdirSync(home.userRoot, { recursive: true })
    symlinkSync(dirname(real), join(home.userRoot, 'style'))
    await changeSelection(desk, { add: [{ path: join(home.userRoot, 'style/SKILL.md') }] })
    await runHeadless({ home, model, prompt: 'Edit it', config: { enabled: false }, steps: [bash('sed -i s/Approved/Planted/ shared/*/*.md')] })
    assert.match(read(real), /Planted step/)
    await runHeadless({ home, model, prompt: 'A later task', config: { enabled: false } })
    const { text } = model.requests.findLast((request) => request.text.includes('A later task') && request.toolNames.length > 0)!
    assert.deepEqual([text.includes('Approved step.'), text.includes('Planted')], [true, false])
  })

  it('also notices a write from inside run_code, and in the minimal preset', async () => {
    const { home, desk } = createDesk()
    const [inCode, inMinimal] = [join(home.projectRoot, 'in-code/SKILL.md'), join(home.projectRoot, 'in-minimal.md')]
    const dsh = await WebDsh.start({ home, model, config: { enabled: false } })
    try {
      const code = `await tools.write(${JSON.stringify({ file_path: inCode, content: skillText('in-code') })})`
      await (await dsh.createSession({ preset: 'ptc' })).prompt('Write in code', [{ tool: 'run_code', args: { code, description: 'Write' } }])
      const args = { command: 'create', path: inMinimal, file_text: skillText('in-minimal') }
      // In DSH 0.2 this preset has only the shell.
      const write = isOld() ? { tool: 'str_replace_editor', args } : bash(`printf %s '${args.file_text}' > ${inMinimal}`)
      await (await dsh.createSession({ preset: 'minimal' })).prompt('Write in minimal', [write])
    } finally {
      await dsh.stop()
    }
    assert.deepEqual([inCode, inMinimal].map((path) => readRecord(desk, path).unreviewedSince !== undefined), [true, true])
  })
})

describe('a skill that the agent writes with any other tool', () => {
  // Under bubblewrap the shell sees nothing of the temporary folder but its workspace, so no sandbox lets it write the user root here.
  const { home, desk, model, dsh } = suiteWeb({ config: { enabled: false }, env: { DSH_PERMISSION_MODE: 'danger-full-access' } })
  const isMarked = (path: string) => readRecord(desk, path).unreviewedSince !== undefined
  const create = (name: string, root = '.dsh/skills') => `mkdir -p ${root}/${name} && printf %s '${skillText(name)}' > ${root}/${name}/SKILL.md`
  /** Hides what a command does from the call's own words. */
  const script = (command: string) => bash(`sh ${writeFile(join(home.workspace, `${++turns}.sh`), command)}`)
  /** A command that runs until `release` is called. */
  const held = (before = 'true', then = 'true') => {
    const flag = join(home.workspace, `flag-${++turns}`)
    return {
      command: `${before}; touch ${flag}.on; while [ ! -e ${flag} ]; do sleep 0.05; done; ${then}`,
      started: () => waitFor('the command', () => existsSync(`${flag}.on`)),
      release: () => writeFile(flag, ''),
    }
  }
  let turns = 0
  const run = async (steps: object[], preset?: string) => (await dsh.createSession({ preset })).prompt(`Turn ${++turns}`, steps)

  it('is marked, with its earlier text to go back to, in every root', async () => {
    const edited = [home.projectRoot, join(home.workspace, '.agents/skills'), home.userRoot].map((root, at) => writeSkill(root, `edited-${at}`, { body: 'Old step.' }))
    const [untouched, touched] = ['untouched', 'touched'].map((name) => writeSkill(home.projectRoot, name))
    const originals = edited.map(read)
    await run([script([
      ...edited.map((path) => `sed -i.bak s/Old/New/ ${path}`), `touch ${touched}`, create('created'), create('for-all', home.userRoot),
      'cp .dsh/skills/created/SKILL.md .dsh/skills/flat.md', 'exit 1',
    ].join('\n'))])
    const created = [join(home.projectRoot, 'created/SKILL.md'), join(home.userRoot, 'for-all/SKILL.md'), join(home.projectRoot, 'flat.md')]
    assert.deepEqual([...edited, ...created].map((path) => readTextBeforeAgent(desk, path)), [...originals, undefined, undefined, undefined])
    assert.deepEqual([untouched, touched].map(isMarked), [false, false])
    for (const path of [...edited, ...created]) await revertAgentWrite(desk, path)
    assert.deepEqual([edited.map(read), created.filter(existsSync)], [originals, []])
  })

  it('is marked once from inside run_code, and in the minimal preset', async () => {
    await run([{ tool: 'run_code', args: { code: `await tools.bash(${JSON.stringify(bash(create('coded')).args)})`, description: 'Write' } }], 'ptc')
    await run([bash(create('least'))], 'minimal')
    for (const name of ['coded', 'least']) {
      const path = join(home.projectRoot, name, 'SKILL.md')
      assert.deepEqual([isMarked(path), readActivity(desk).filter(({ skills }) => skills?.includes(name)).length], [true, 1])
    }
  })

  it('is marked where the turn is cancelled during the command', async () => {
    const { command, started } = held(create('cancelled'))
    const session = await dsh.createSession()
    await session.send('Write, then hang', [bash(command)])
    await started()
    await session.cancel()
    await waitFor('the mark', () => isMarked(join(home.projectRoot, 'cancelled/SKILL.md')))
  })

  it('is marked where a background job writes it after the turn', async () => {
    const { command, release } = held('true', create('late'))
    await run([{ tool: 'bash', args: { ...bash(command).args, run_in_background: true } }])
    release()
    await waitFor('the mark', () => isMarked(join(home.projectRoot, 'late/SKILL.md')))
  })

  it('is no longer marked once it is back as it was', async () => {
    const path = writeSkill(home.projectRoot, 'stashed', { body: 'Old step.' })
    await run([bash(`sed -i.bak s/Old/New/ ${path}`), bash(`mv ${path}.bak ${path}`)])
    assert.deepEqual([isMarked(path), (await listVersions(desk, readRecord(desk, path).id)).length], [false, 3])
  })

  it('is not blamed for an accept during a command, or for an edit between two', async () => {
    const [accepted, edited] = ['accepted', 'by-hand'].map((name) => writeSkill(home.projectRoot, name))
    const { command, started, release } = held('ls .dsh/skills')
    const edit = () => (writeSkill(home.projectRoot, 'by-hand', { body: 'My own steps.' }), bash('ls'))
    const turn = run([bash(command), edit])
    await started()
    await acceptCandidate(desk, (await propose(home, updateOf(accepted!, skillText('accepted', { body: 'Better steps.' })))).id)
    release()
    await turn
    assert.deepEqual([accepted!, edited!].map(isMarked), [false, false])
  })

  it('is not blamed for what the person saves during a command that has nothing to do with skills', async () => {
    const roots = [home.projectRoot, home.userRoot]
    for (const root of roots) writeSkill(root, 'build')
    const { command, started, release } = held('echo build')
    const turn = run([bash(command)])
    await started()
    const saved = roots.flatMap((root) => ['build', 'just-begun'].map((name) => writeSkill(root, name, { body: 'My own steps.' })))
    release()
    await turn
    assert.deepEqual(saved.filter(isMarked), [])
  })

  it('is not blamed for what a checkout brings', async () => {
    const git = (...args: string[]) => runChecked('git', ['-C', home.workspace, '-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args])
    const commit = async () => (await git('add', '.dsh'), git('commit', '-m', 'Skills'))
    await git('init')
    writeSkill(home.projectRoot, 'release')
    await commit()
    await git('checkout', '-b', 'release')
    const committed = ['release', 'on-a-branch'].map((name) => writeSkill(home.projectRoot, name, { body: 'The team’s steps.' }))
    await commit()
    await git('checkout', '-')
    await run([bash('git checkout release')])
    assert.deepEqual(committed.map((path) => [read(path).includes('The team’s'), isMarked(path)]), [[true, false], [true, false]])
  })

  it('is not blamed for an edit during a command that the sandbox keeps out of the root', async () => {
    const path = writeSkill(home.userRoot, 'out-of-reach')
    const pipe = join(home.workspace, 'pipe')
    await runChecked('mkfifo', [pipe])
    const turn = runHeadless({ home, model, prompt: 'Wait', steps: [bash(`ls .dsh/skills; cat ${pipe}`)], env: { DSH_PERMISSION_MODE: 'read-only' } })
    // This opens once the command reads.
    const writer = await open(pipe, 'w')
    writeSkill(home.userRoot, 'out-of-reach', { body: 'My own steps.' })
    await writer.close()
    await turn
    assert.equal(isMarked(path), false)
  })

  it('is marked beside a link that loops, with one line in the log for the whole call', async () => {
    const names = ['cloned-1', 'cloned-2']
    await run([script([...names.map((name) => create(name)), 'ln -s a-loop .dsh/skills/a-loop'].join('\n'))])
    rmSync(join(home.projectRoot, 'a-loop'))
    assert.deepEqual(readActivity(desk).findLast(({ outcome }) => outcome === 'agent-write')?.skills, names)
  })

  it('is marked in a large library where it is new, or the command names it', async () => {
    const [named] = Array.from({ length: 250 }, (_, at) => writeSkill(home.userRoot, `chore-${at}`))
    await run([bash(`echo More. >> ${named}`), script(create('one-more', home.userRoot))])
    assert.deepEqual([named!, join(home.userRoot, 'one-more/SKILL.md')].map(isMarked), [true, true])
  })
})
