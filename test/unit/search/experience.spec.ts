import assert from 'node:assert/strict'
import { appendFileSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { purgeCandidate, purgeSkill } from '../../../core/features/upkeep/index.ts'
import { taskLine } from '../../../core/library/activity/log-activity.ts'
import { recordCorrection } from '../../../core/library/activity/use-outcomes.ts'
import { recordUse } from '../../../core/library/activity/uses.ts'
import { withExperience } from '../../../core/library/search/experience.ts'
import { learnedRequestsPath, learnRequest, readLearnedRequests } from '../../../core/library/search/learned-requests.ts'
import { indexLibrary } from '../../../core/library/search/library-index.ts'
import { readRecord } from '../../../core/library/skills/records.ts'
import { userRoot } from '../../../core/library/skills/roots.ts'
import { scanLibrary } from '../../../core/library/skills/scan.ts'
import { type Desk, locateDesk } from '../../../core/store/desk.ts'
import { rank } from '../../../core/text/ranking/rank.ts'
import { fingerprintOf } from '../../../core/text/ranking/repeats.ts'
import { searchSkills } from '../../../core/text/ranking/search.ts'
import { cliJson } from '../../support/cli.ts'
import { draftOf, propose } from '../../support/desk.ts'
import { writeEverydayLibrary } from '../../support/everyday-skills.ts'
import { createHome, type TestHome, writeFile } from '../../support/home.ts'

const MISSED = 'The disk on the build box is nearly full'

describe('search with experience', () => {
  let home: TestHome
  let desk: Desk
  beforeEach(() => {
    home = createHome()
    desk = locateDesk({}, home.env)
    writeEverydayLibrary(home.userRoot, 20)
  })

  const pathOf = (name: string) => join(home.userRoot, name, 'SKILL.md')
  const useOf = (name: string, sessionId = 's1') => ({ skillId: readRecord(desk, pathOf(name)).id, sessionId, turn: 1 })
  const learn = (name: string, task: string, more = {}) => learnRequest(desk, { ...useOf(name), name, task, ...more })
  const plainIndex = async () => indexLibrary(desk, (await scanLibrary([userRoot(desk)])).skills)
  const found = async (query: string) => searchSkills(await withExperience(desk, await plainIndex()), query).map(({ name }) => name)
  const writeCases = (name: string, file: string, cases: unknown) => writeFile(join(dirname(pathOf(name)), 'evals', file), JSON.stringify(cases))
  const accepted = async (task: string) => {
    const candidate = await propose(home, draftOf('prune-images', { evidence: [{ at: new Date().toISOString(), sessionId: 'drafted-in', task }] }))
    await cliJson(home, ['accept', candidate.id])
    return candidate
  }

  it('finds a skill by a request that it was loaded for, by one like it, and by the search that found it', async () => {
    assert.deepEqual(await found(MISSED), [])
    learn('rotate-logs', MISSED, { search: 'free storage' })
    for (const query of [MISSED, 'my disk is full', 'storage']) assert.deepEqual(await found(query), ['rotate-logs'])
    assert.equal((await cliJson(home, ['search', 'disk']))[0].name, 'rotate-logs')
  })

  it('puts the skill that served a request before one that has more of its words', async () => {
    const request = 'Plan the trip, with flights and hotels'
    learn('invoice-totals', request)
    const [first, second] = searchSkills(await withExperience(desk, await plainIndex()), `${request}, please.`)
    assert.deepEqual([first.name, first.match, second.name], ['invoice-totals', 'confident', 'plan-trip'])
    assert.equal((await found('Plan a route for each day of a trip to Rome'))[0], 'plan-trip')
  })

  it('does not take a request for a repeat because most of its words are the same', async () => {
    learn('rotate-logs', 'Archive the March sales spreadsheet')
    const index = await withExperience(desk, await plainIndex())
    const isRepeat = (verb: string) => rank(index, `${verb} the March sales spreadsheet`, 8).ranked.some((hit) => hit.isRepeat)
    assert.deepEqual(['Please archive', 'Total'].map(isRepeat), [true, false])
  })

  it('tells two requests from one template apart, and knows each again', async () => {
    const preamble = 'You are working in our monorepo. Follow the conventions of the team, keep every change minimal, explain your reasoning briefly, ask before anything destructive, and prefer existing helpers over fresh abstractions. Task: '
    const request = preamble + MISSED
    learn('rotate-logs', taskLine(request), { fingerprint: fingerprintOf(request) })
    const index = await withExperience(desk, await plainIndex())
    const confident = (task: string) => searchSkills(index, preamble + task).filter(({ match }) => match === 'confident').map(({ name }) => name)
    assert.deepEqual([confident(MISSED), confident('fix the typo in the README')], [['rotate-logs'], []])
  })

  it('learns a Chinese request for an English skill, which Chinese still finds through the dictionary', async () => {
    learn('water-garden', '阳台那几盆蔫了')
    for (const query of ['阳台那几盆又蔫了', '植物肥料']) assert.equal((await found(query))[0], 'water-garden')
  })

  it('follows a new request and then its correction, in an index that stays open', async () => {
    const index = await plainIndex()
    const count = async () => searchSkills(await withExperience(desk, index), MISSED).length
    const counts = [await count()]
    learn('rotate-logs', MISSED)
    counts.push(await count())
    recordCorrection(desk, useOf('rotate-logs', 'another-session'), 'Wrong folder.')
    counts.push(await count())
    recordCorrection(desk, useOf('rotate-logs'), 'Wrong skill.')
    assert.deepEqual([...counts, await count()], [0, 1, 1, 0])
  })

  it('keeps what it learned through a rename', async () => {
    learn('rotate-logs', MISSED)
    await cliJson(home, ['rename', 'rotate-logs', 'tidy-logs'])
    assert.deepEqual(await found(MISSED), ['tidy-logs'])
  })

  it('finds a skill by the request that it was drafted from', async () => {
    await accepted(MISSED)
    assert.deepEqual(await found('disk full'), ['prune-images'])
  })

  it('finds a skill by its cases, but not by those that should not load it, and follows an edit', async () => {
    writeCases('rotate-logs', 'trigger-evals.json', [{ query: MISSED, should_trigger: true }, { query: 'Feed the okapi', should_trigger: false }])
    writeCases('plan-trip', 'evals.json', { evals: [{ prompt: 'A honeymoon in Peru', expected_output: 'A route.' }] })
    assert.deepEqual([await found('disk'), await found('okapi'), await found('honeymoon')], [['rotate-logs'], [], ['plan-trip']])
    writeCases('rotate-logs', 'trigger-evals.json', [{ query: 'Feed the okapi', should_trigger: true }])
    assert.deepEqual([await found('disk'), await found('okapi')], [[], ['rotate-logs']])
    assert.deepEqual(searchSkills(await plainIndex(), 'okapi'), [])
  })

  it('searches on past broken cases and a torn line', async () => {
    writeFile(join(dirname(pathOf('plan-trip')), 'evals', 'evals.json'), '{ "evals": [')
    writeFile(join(dirname(pathOf('release-notes')), 'evals'), 'Not a folder.')
    learn('rotate-logs', MISSED)
    appendFileSync(learnedRequestsPath(desk), '\n{"format":1,"at"')
    assert.deepEqual([await found('hotels'), await found('disk')], [['plan-trip'], ['rotate-logs']])
  })

  it('knows the most used skills, without those that are only injected', async () => {
    const uses = [['plan-trip', 'loaded'], ['rotate-logs', 'invoked'], ['rotate-logs', 'loaded'], ['release-notes', 'injected']] as const
    for (const [name, how] of uses) recordUse(desk, { ...useOf(name), how })
    assert.deepEqual((await withExperience(desk, await plainIndex())).mostUsed?.map(({ name }) => name), ['rotate-logs', 'plan-trip'])
  })

  it('keeps only the latest requests', () => {
    for (let n = 0; n < 3000; n++) learnRequest(desk, { sessionId: 's', turn: n, name: 'rotate-logs', task: `${MISSED} ${n}` })
    const kept = readLearnedRequests(desk)
    assert.ok(kept.length > 500 && kept.length < 2500 && kept.at(-1)?.turn === 2999, `${kept.length}`)
    assert.equal(statSync(learnedRequestsPath(desk)).mode & 0o077, 0)
  })

  it("forgets a purged skill's requests, and no others", async () => {
    learn('rotate-logs', MISSED)
    learn('plan-trip', 'A honeymoon in Peru')
    await purgeSkill(desk, pathOf('rotate-logs'))
    assert.deepEqual([await found('disk'), await found('honeymoon')], [[], ['plan-trip']])
    assert.doesNotMatch(readFileSync(learnedRequestsPath(desk), 'utf8'), /disk/)
  })

  it("forgets the requests of a purged candidate's session", async () => {
    const { id, evidence } = await accepted(MISSED)
    learn('plan-trip', 'A honeymoon in Peru', { sessionId: evidence[0].sessionId })
    await purgeCandidate(desk, id)
    assert.deepEqual([await found('disk'), await found('honeymoon')], [[], []])
  })
})
