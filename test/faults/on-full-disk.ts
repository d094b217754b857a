// Usage: on-full-disk <a small disk> <space | inodes>. Runs each scenario with ever more room, and prints how often it was refused.
import assert from 'node:assert/strict'
import { mkdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { openDesk } from '../../core/store/journal/transaction.ts'
import { deskOf } from '../support/desk.ts'
import { homeAt } from '../support/home.ts'
import { observe, SCENARIOS, seed } from './scenarios.ts'

const [disk, lack] = process.argv.slice(2)
const filler = join(disk, 'filler')

function fillLeaving(room: number) {
  mkdirSync(filler)
  const { bavail, bsize, ffree } = statfsSync(disk)
  if (lack === 'space') writeFileSync(join(filler, 'all'), Buffer.alloc((bavail - room) * bsize))
  else for (let count = room; count < ffree; count++) writeFileSync(join(filler, String(count)), '')
}

const refusals: Record<string, number> = {}
for (const [name, { prepare, act }] of Object.entries(SCENARIOS)) {
  const start = async () => {
    const home = homeAt(join(disk, 'home'))
    rmSync(home.dir, { recursive: true, force: true })
    mkdirSync(join(home.workspace, '.git'), { recursive: true })
    await seed(home)
    await prepare?.(home)
    return home
  }
  const finished = await start()
  const oldState = observe(finished)
  await act(finished)
  const newState = observe(finished)

  for (let room = 0; refusals[name] === undefined; room++) {
    const home = await start()
    fillLeaving(room)
    const refusal = await act(home).then(() => undefined, (error) => error)
    rmSync(filler, { recursive: true })
    if (refusal) {
      assert.deepEqual([refusal.code, /ENOSPC/.test(refusal.message)], ['write-failed', true], `${name}, room ${room}: ${refusal.stack}`)
      await openDesk(deskOf(home))
      assert.deepEqual(observe(home), oldState)
      await act(home)
    } else refusals[name] = room
    assert.deepEqual(observe(home), newState)
  }
}
console.log(JSON.stringify(refusals))
