import assert from 'node:assert/strict'
import { logActivity } from '../../../core/library/activity/log-activity.ts'
import { cliJson } from '../../support/cli.ts'
import { createDesk, draftOf, propose } from '../../support/desk.ts'
import { skillText, writeSkill } from '../../support/home.ts'

describe('skill-desk triggers', () => {
  const { home, desk } = createDesk()
  const request = 'Compress the nginx access logs and delete the archives older than two weeks'
  const proposeWith = (name: string, description: string) => propose(home, draftOf(name, { skills: [{ name, text: skillText(name, { description, body: 'Go.' }) }] }))
  before(() => {
    writeSkill(home.userRoot, 'housekeeping', { description: 'Compress old logs and delete archives.' })
    writeSkill(home.userRoot, 'photos', { description: 'Resize holiday photos.' })
    for (const [turn, task] of [request, 'Resize the holiday photos', 'hello'].entries()) logActivity(desk, { outcome: 'too-few-calls', sessionId: 's', turn, task })
  })

  it('names the requests that would list a candidate, and the skill that it would push out', async () => {
    const { id } = await proposeWith('nginx-logs', `${request}.`)
    const { listed, pushesOut, risk } = await cliJson(home, ['triggers', id])
    assert.deepEqual([listed.map((each) => [each.request, each.place]), pushesOut, risk], [[[request, 1]], ['housekeeping'], undefined])
  })

  it('tries a typed request, and lists nothing for small talk', async () => {
    const isListedFor = async (typed: string) => (await cliJson(home, ['triggers', 'photos', typed])).isListed
    assert.deepEqual([await isListedFor('make my holiday photos smaller'), await isListedFor('thanks, go on')], [true, false])
  })
})
