import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { nearCopies, overlappingPairs } from '../../../core/text/ranking/overlap.ts'
import { buildIndex } from '../../../core/text/ranking/skill-index.ts'
import { describeWithCorpus } from '../../support/corpus.ts'
import { projectPath } from '../../support/project.ts'
import { searchableCorpus } from '../../support/retrieval.ts'

const { groups, neighbours } = JSON.parse(readFileSync(projectPath('test/fixtures/search/same-task.json'), 'utf8'))
const copiesIn = (skills, skill) => nearCopies(buildIndex(skills), skill).filter(({ nearCopy }) => nearCopy).map((found) => found.skill.name)

describe('nearCopies', () => {
  for (const [first, second] of groups) {
    it(`takes ${second.name} for ${first.name}, alone or among others`, () => {
      assert.deepEqual(copiesIn([first], second), [first.name])
      assert.deepEqual(copiesIn([...groups.map(([skill]) => skill), ...neighbours], second), [first.name])
    })
  }

  it('takes at most one of nine neighbouring tasks for a copy', () => {
    assert.ok(neighbours.filter((skill) => copiesIn(groups.flat(), skill).length > 0).length <= 1)
  })

  it('says that skills made from one template compete, but are no copies', () => {
    const triage = (system: string, tool: string) => ({
      name: `${system}-triage`,
      description: `Diagnose a broken ${system} server with ${tool}.`,
      body: `Read the journal, list failed units, inspect packages with ${tool}.`,
    })
    const found = nearCopies(buildIndex([triage('debian', 'apt')]), triage('fedora', 'dnf'))
    assert.deepEqual(found.map(({ skill, nearCopy }) => [skill.name, nearCopy]), [['debian-triage', false]])
  })

  it("leaves out the skill itself where it is one of the index's own", () => {
    assert.deepEqual(copiesIn(groups[0], groups[0][0]), [groups[0][1].name])
  })
})

describe('overlappingPairs', () => {
  it('lists each pair once, most alike first', async () => {
    const pairs = await overlappingPairs(buildIndex([...groups[1], ...groups[0], neighbours[0]]))
    assert.deepEqual(pairs.map(({ a, b }) => [a.name, b.name]), [['sum-csv', 'csv-totals'], ['release-notes', 'update-changelog']])
  })

  describeWithCorpus('among real skills', () => {
    it('finds a renamed and shortened copy of each of twenty skills, and flags few others', async () => {
      const skills = searchableCorpus()
      const copies = skills.filter((_, at) => at % 80 === 0)
        .map((skill) => ({ ...skill, name: `my-${skill.name}`, body: skill.body.slice(0, skill.body.length * 0.7) }))
      const pairs = await overlappingPairs(buildIndex([...skills, ...copies]))
      assert.equal(pairs.filter(({ a, b }) => a.id === b.id).length, 20)
      assert.ok(pairs.length < skills.length / 10, `${pairs.length} pairs`)
    })

    it('can be cancelled', async () => {
      await assert.rejects(overlappingPairs(buildIndex(searchableCorpus()), AbortSignal.abort()), { name: 'AbortError' })
    })
  })
})
