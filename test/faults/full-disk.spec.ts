import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { tempDir } from '../support/home.ts'
import { runChecked } from '../support/process.ts'
import { projectPath } from '../support/project.ts'
import { SCENARIOS } from './scenarios.ts'

/** Arguments for `unshare` that run a command with a small disk of its own at `folder`, which no other process sees. */
const onSmallDisk = (folder, options, ...command) =>
  ['--user', '--map-root-user', '--mount', 'sh', '-c', `mount -t tmpfs -o ${options} tmpfs "$0" && exec "$@"`, folder, ...command]

const canMount = spawnSync('unshare', onSmallDisk(tempDir(), 'size=1m', 'true')).status === 0

;(canMount ? describe : describe.skip)('a real disk that is nearly full (Linux, with user namespaces)', () => {
  for (const [lack, options] of [['space', 'size=1m'], ['inodes', 'size=16m,nr_inodes=300']]) {
    it(`out of ${lack} at any point, an operation is refused whole and works once there is room`, async () => {
      const disk = tempDir()
      const output = await runChecked('unshare', onSmallDisk(disk, options, process.execPath, projectPath('test/faults/on-full-disk.ts'), disk, lack))
      const refusals = JSON.parse(output)
      assert.deepEqual(Object.keys(refusals), Object.keys(SCENARIOS))
      for (const [name, count] of Object.entries(refusals)) assert.ok(count >= 3, `${name} was refused ${count} times`)
    })
  }
})
