import assert from 'node:assert/strict'
import type { Activity } from '../../../core/library/activity/activity.ts'
import { countByDay, dayInWords } from '../../../extension/library/days.ts'
import { lineageOf } from '../../../extension/library/lineage.ts'
import { remarkOnCandidate, remarkOnSkill } from '../../../extension/library/remark.ts'
import { recentTurns } from '../../../extension/library/timeline.ts'
import { card } from './cards.ts'

describe('the Library’s timeline', () => {
  const line = (sessionId: string, turn: number | undefined, outcome: Activity['outcome'], more: Partial<Activity> = {}): Activity =>
    ({ at: '2026-03-01T10:00:00.000Z', sessionId, turn, outcome, ...more })
  const turnsOf = (...log: Activity[]) => recentTurns(log, [card('sum'), card('sum', { id: 'c1', section: 'pending' })])

  it('gathers each turn’s lines, though sessions interleave and a draft lands late', () => {
    const turns = turnsOf(
      line('a', 1, 'injected', { skills: ['style'], task: 'First' }),
      line('b', 1, 'picked', { skills: ['deploy'], detail: 'It is a release.', task: 'Second' }),
      line('a', undefined, 'fault'),
      line('a', 1, 'drafted', { skills: ['sum'], candidateId: 'c1', detail: 'It recurs.' }),
    )
    assert.deepEqual(turns.map(({ title, events }) => [title, ...events.map(({ kind, skills, why }) => [kind, skills, why])]), [
      ['Second', ['picked', [{ name: 'deploy', cardId: undefined }], 'It is a release.']],
      [
        'First',
        ['injected', [{ name: 'style', cardId: undefined }], 'In your selection.'],
        ['drafted', [{ name: 'sum', cardId: 'c1' }], 'It recurs.'],
      ],
    ])
  })

  for (const [outcome, kind] of [
    ['too-few-calls', 'not-drafted'], ['model-skipped', 'not-drafted'], ['draft-failed', 'not-drafted'],
    ['evidence-added', 'drafted'], ['picker-failed', 'note'], ['tool-started', 'note'],
  ] as const) {
    it(`files ${outcome} as ${kind}, with its reason`, () => {
      const [event] = turnsOf(line('a', 1, outcome, { detail: 'Because.' }))[0].events
      assert.equal(event.kind, kind)
      assert.match(event.why, /\. Because\.$/)
    })
  }

  it('leads from a name to the card that the turn’s session had', () => {
    const cards = [
      card('deploy', { id: 'update', section: 'pending' }),
      card('deploy', { id: 'private', section: 'session', owner: { id: 'a', title: 'A' } }),
      card('deploy', { id: 'broken', section: 'project', states: ['broken'] }),
      card('deploy', { id: 'shared' }),
    ]
    const log = ['b', 'a'].map((sessionId) => line(sessionId, 1, 'loaded', { skills: ['deploy'] }))
    assert.deepEqual(recentTurns(log, cards).map(({ events }) => events[0].skills[0].cardId), ['private', 'shared'])
  })

  it('keeps the 50 latest turns, and numbers one whose request was not stored', () => {
    const titles = turnsOf(...Array.from({ length: 60 }, (_, turn) => line('a', turn + 1, 'recipe-turn'))).map(({ title }) => title)
    assert.deepEqual([titles.length, titles[0], titles.at(-1)], [50, 'Turn 60', 'Turn 11'])
  })
})

describe('the Library’s use plot', () => {
  const at = (day: number, hour: number) => new Date(2026, 2, day, hour).getTime()

  it('counts by local calendar day, and leaves out what is older or ahead', () => {
    const counts = countByDay([at(31, 0), at(30, 23), at(30, 1), at(2, 0), at(1, 23), at(32, 5)], at(31, 1))
    assert.deepEqual(counts, [1, ...Array(27).fill(0), 2, 1])
  })

  it('calls last night yesterday, in the editor’s language', () => {
    assert.deepEqual(['en', 'zh-cn'].map((language) => dayInWords(at(30, 23), at(31, 1), language)), ['yesterday', '昨天'])
  })
})

describe('the Library’s lineage', () => {
  it('links living relatives by their present names, and keeps the name of a retired parent', () => {
    const parent = (id: string) => ({ id, name: `old-${id}`, relation: 'derived' as const })
    const record = (id: string, ...parents: string[]) => ({ id, path: id, lineage: 'first', parents: parents.map(parent) })
    const cardOf = (id: string) => (id.startsWith('retired') ? undefined : card(id))
    const self = record('self', 'living', 'retired')
    assert.deepEqual(lineageOf(self, [self, record('child', 'self'), record('retired-child', 'self'), record('stranger')], cardOf), {
      parents: [{ name: 'living', cardId: 'living', relation: 'derived' }, { name: 'old-retired', cardId: undefined, relation: 'derived' }],
      children: [{ name: 'child', cardId: 'child', relation: 'derived' }],
    })
  })
})

describe('what Mira says', () => {
  const nothing = { acceptedOn: undefined, lastUsedOn: undefined, parentCount: 0 }
  const rows: [string[], string][] = [
    [remarkOnSkill(card('a'), nothing), 'This one did not start as a candidate; I found it on the shelf. I have no record of its use.'],
    [
      remarkOnSkill(card('a', { uses: 4, states: ['pinned'] }), { ...nothing, acceptedOn: '3 days ago', lastUsedOn: 'today' }),
      'You accepted this one 3 days ago. It has been used 4 times, most recently today.',
    ],
    [
      remarkOnSkill(card('a', { uses: 1, states: ['broken', 'injected'] }), { ...nothing, acceptedOn: 'today', lastUsedOn: 'yesterday' }),
      'DSH cannot load this one, so the agent does not see it. It was used once, yesterday.',
    ],
    [remarkOnCandidate('today', 3), 'This arrived today, and 3 turns support it. The agent will not see it unless you accept it.'],
  ]
  for (const [said, expected] of rows) it(expected, () => assert.equal(said.join(' '), expected))
})
