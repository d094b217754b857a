import assert from 'node:assert/strict'
import { makeOffer, scanOrigins } from '../../../core/features/offering/catalog/offer.ts'
import { resolveOptions } from '../../../core/library/options/options.ts'
import { createDesk } from '../../support/desk.ts'
import { writeSkill } from '../../support/home.ts'

describe('the skills that an agent is offered', () => {
  it('include a skill once when it stands in for DSH’s entry too, so that loading it need not wait for DSH', async () => {
    const { home, desk } = createDesk()
    writeSkill(home.userRoot, 'deploy')
    const options = resolveOptions({}).values
    const { dirs } = await scanOrigins(desk, options, {})
    const { skills } = makeOffer({ session: [], registry: dirs, dirs }, options)
    assert.deepEqual(skills.map(({ name, origin }) => [name, origin]), [['deploy', 'dirs']])
  })
})
