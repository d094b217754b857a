import assert from 'node:assert/strict'
import { dirname, join } from 'node:path'
import { acceptCandidate } from '../../../core/features/review/accept.ts'
import { moveSkill } from '../../../core/features/shelves/move.ts'
import { madeUp } from '../../fixtures/secret-forms.ts'
import { cliJson, runCli } from '../../support/cli.ts'
import { createDesk, draftOf, propose, read, refusal, snapshot, updateOf } from '../../support/desk.ts'
import { skillText, writeFile, writeSkill } from '../../support/home.ts'

const SECRET = `Log in with\nAPI_TOKEN=${madeUp('sharing', 32, 'hex')}`
const CREDENTIALS = ['.netrc', 'cookies.txt', 'keys/id_ed25519', 'prod.env', 'service-account.json']

describe('what goes into a project or an archive', () => {
  let home, desk, project
  beforeEach(() => {
    ({ home, desk } = createDesk())
    project = { shelf: 'project', cwd: home.workspace }
  })
  const withFiles = (paths: string[]) => {
    const path = writeSkill(home.userRoot, 'deploy')
    for (const file of paths) writeFile(join(dirname(path), file), 'plain')
    return path
  }

  it('is refused with each flagged line, in any file, until it is confirmed', async () => {
    const skills = [{ name: 'deploy', text: skillText('deploy', { body: SECRET }), resources: [{ path: 'scripts/run.sh', content: SECRET }] }]
    const { id } = await propose(home, draftOf('deploy', { skills }))
    const { code, stderr } = await runCli(home, ['accept', id, '--project', '.'])
    assert.match(stderr, /SKILL\.md:7, .*run\.sh:2\. Take it out, or confirm with --allow-secrets/)
    assert.deepEqual([code, snapshot(home.projectRoot)], [1, {}])
    assert.match(read((await cliJson(home, ['accept', id, '--project', '.', '--allow-secrets'])).path), /API_TOKEN=\w/)
  })

  it('is not asked about on the user shelf, or for what the project has already', async () => {
    await acceptCandidate(desk, (await propose(home, draftOf('own', { skills: [{ name: 'own', text: skillText('own', { body: SECRET }) }] }))).id)
    const path = writeSkill(home.projectRoot, 'shared', { body: SECRET })
    await acceptCandidate(desk, (await propose(home, updateOf(path, `${read(path)}More.\n`))).id)
    const leaking = await propose(home, updateOf(path, `${read(path)}DB_PASSWORD=gravelpony88\n`))
    await assert.rejects(acceptCandidate(desk, leaking.id), refusal('holds-secret', /SKILL\.md:9\.$/))
  })

  it('has no credential file of an accepted skill, and each is named', async () => {
    const path = withFiles([...CREDENTIALS, '.env.example', 'scripts/cookies.py'])
    const { id } = await propose(home, updateOf(path, `${read(path)}More.\n`))
    const { leftOut } = await acceptCandidate(desk, id, { destination: project })
    assert.deepEqual(leftOut, CREDENTIALS.map((file) => join(dirname(path), file)))
    assert.deepEqual(Object.keys(snapshot(home.projectRoot)).sort(), ['deploy/.env.example', 'deploy/SKILL.md', 'deploy/scripts/cookies.py'])
  })

  it('has no credential file of an exported skill, and each is named', async () => {
    withFiles([...CREDENTIALS, 'references/secrets.md'])
    const { files, leftOut } = await cliJson(home, ['export', 'deploy'])
    assert.deepEqual([files, leftOut.map(({ path }) => path).sort()], [2, CREDENTIALS.map((file) => `deploy/${file}`)])
  })

  it('is guarded on a move too', async () => {
    const path = withFiles(['prod.env'])
    writeFile(join(dirname(path), 'notes.md'), 'DB_PASSWORD=s3cr3t-Passw0rd-9x\n')
    await assert.rejects(moveSkill(desk, path, project), refusal('holds-secret', /notes\.md:1/))
    const { leftBehind } = await moveSkill(desk, path, project, { allowSecrets: true })
    assert.deepEqual(Object.keys(snapshot(home.projectRoot)), ['deploy/SKILL.md', 'deploy/notes.md'])
    assert.deepEqual(leftBehind, [join(dirname(path), 'prod.env')])
  })
})
