import assert from 'node:assert/strict'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { buildSync } from 'esbuild'
import { openDesk } from '../../core/store/journal/transaction.ts'
import { deskOf } from '../support/desk.ts'
import { createHome, homeAt, tempDir } from '../support/home.ts'
import { startProcess } from '../support/process.ts'
import { projectPath } from '../support/project.ts'
import { observe, SCENARIOS, seed } from './scenarios.ts'

describe('an operation that is cut short', () => {
  const victim = join(tempDir(), 'victim.mjs')
  // Hundreds of processes start from it, so it is bundled once.
  before(() => buildSync({
    entryPoints: [projectPath('test/faults/victim.ts')], outfile: victim, bundle: true, platform: 'node', format: 'esm',
    banner: { js: 'import { createRequire as load } from "node:module"; const require = load(import.meta.url);' },
  }))

  for (const [name, { prepare, act }] of Object.entries(SCENARIOS)) {
    for (const [fault, title] of [['kill', 'kill -9 at every step'], ['fill', 'a disk that fills at every write']]) {
      it(`${name}: ${title} leaves the old state or the new one`, async () => {
        const start = createHome()
        await seed(start)
        await prepare?.(start)
        const copy = () => {
          const home = homeAt(tempDir())
          cpSync(start.dir, home.dir, { recursive: true, verbatimSymlinks: true })
          return home
        }
        const finished = copy()
        await act(finished)
        const [oldState, newState] = [observe(start), observe(finished)]
        assert.notDeepEqual(oldState, newState)

        for (let step = 0; ; step++) {
          const home = copy()
          const { stdout, stderr } = await startProcess(process.execPath, [victim, home.dir, name, fault, String(step)]).exit
          assert.equal(stderr, '')
          await openDesk(deskOf(home))
          const isOld = isDeepStrictEqual(observe(home), oldState)
          if (fault === 'fill') assert.match(stdout, isOld ? /^Refusal write-failed/ : /^(succeeded|finished)/, `step ${step}`)
          // The dead process's lock must not hold up a second try.
          if (isOld) await act(home)
          assert.deepEqual(observe(home), newState, `step ${step}`)
          if (stdout.startsWith('finished')) return assert.ok(step > 5)
        }
      })
    }
  }
})
