import assert from 'node:assert/strict'
import { requireSkill } from '../../../core/library/skills/skill.ts'
import { runsAsRecipe } from '../../../core/features/learning/drafted-inputs.ts'
import { acceptCandidate } from '../../../core/features/review/accept.ts'
import { createDesk, draftOf, propose, updateOf } from '../../support/desk.ts'
import { writeFile } from '../../support/home.ts'

const recipe = (inputs: string[], body = 'Bill.') =>
  `---\nname: invoice\ndescription: Writes an invoice.\nmetadata:\n  inputs:\n${inputs.map((name) => `    - name: ${name}\n`).join('')}---\n${body}\n`
const evidence = [{ at: new Date().toISOString(), sessionId: 'session-1', turn: 1, task: 'Bill', turnId: '0123456789' }]
const drafted = (inputs: string[], more = {}) => draftOf('invoice', { evidence, skills: [{ name: 'invoice', text: recipe(inputs) }], ...more })

describe('whether a skill that the model loads runs as a recipe', () => {
  let home, desk
  beforeEach(() => ({ home, desk } = createDesk()))
  const isRecipeOnceAccepted = async (id: string, options = {}) =>
    runsAsRecipe(desk, requireSkill(desk, (await acceptCandidate(desk, id, options)).plan.skills[0].path))

  it('does not where the drafter declared its inputs', async () => {
    assert.equal(await isRecipeOnceAccepted((await propose(home, drafted(['year']))).id), false)
  })

  it('does where the person added one to the candidate', async () => {
    const { id, file } = await propose(home, drafted(['year']))
    assert.equal(await isRecipeOnceAccepted(id, { texts: { [file]: recipe(['year', 'account']) } }), true)
  })

  it('does where the person asked for one in a revision', async () => {
    const first = await propose(home, drafted(['year']))
    const { id } = await propose(home, drafted(['year', 'account'], { origin: 'revised', revises: first.id }))
    assert.equal(await isRecipeOnceAccepted(id), true)
  })

  it('does where an update made a copy of the person’s own recipe', async () => {
    const path = writeFile(`${home.userRoot}/invoice/SKILL.md`, recipe(['account']))
    const { id } = await propose(home, updateOf(path, recipe(['account'], 'Bill, then file.'), { evidence }))
    assert.equal(await isRecipeOnceAccepted(id, { destination: { shelf: 'project', cwd: home.workspace } }), true)
  })
})
