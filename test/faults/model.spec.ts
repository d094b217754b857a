import assert from 'node:assert/strict'
import { join } from 'node:path'
import fc from 'fast-check'
import { undo } from '../../core/features/upkeep/undo.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { acceptCandidate } from '../../core/features/review/accept.ts'
import { listPending } from '../../core/library/candidate.ts'
import { planAccept } from '../../core/features/review/plan.ts'
import { rejectCandidate } from '../../core/features/review/settle.ts'
import { markShown } from '../../core/features/review/shown.ts'
import { changeSelection } from '../../core/library/selection/change-selection.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { deleteSkill } from '../../core/features/shelves/edit.ts'
import { moveSkill } from '../../core/features/shelves/move.ts'
import { createDesk, draftOf, propose, snapshot } from '../support/desk.ts'
import { skillText, writeFile } from '../support/home.ts'

const operation = fc.record({
  verb: fc.constantFrom('accept', 'accept', 'reject', 'edit', 'move', 'delete', 'select', 'undo', 'undo', 'undo'),
  name: fc.constantFrom('a', 'b'),
  shelf: fc.constantFrom('user', 'project'),
})

describe('random operations', () => {
  it('leave the library as a simple model of it says', () => fc.assert(fc.asyncProperty(fc.array(operation, { minLength: 15, maxLength: 30 }), async (operations) => {
    const { home, desk } = createDesk()
    const roots = { user: home.userRoot, project: home.projectRoot }
    const destinationOf = (shelf) => ({ shelf, cwd: home.workspace })
    // The model: texts by `<shelf>/<name>`, the pending id of each name, and for each change what it replaced.
    const texts = new Map()
    const pending = new Map()
    const undoable = []

    const change = (updates, candidate?) => {
      undoable.push({ candidate, files: Object.entries(updates).map(([key, after]) => ({ key, before: texts.get(key), after })) })
      for (const [key, text] of Object.entries(updates)) texts.set(key, text)
    }
    const expect = async (shouldWork, work) => {
      const worked = await work().then(() => true, (error) => (error instanceof Refusal ? false : Promise.reject(error)))
      assert.equal(worked, shouldWork)
      return worked
    }

    for (const [step, { verb, name, shelf }] of operations.entries()) {
      const other = shelf === 'user' ? 'project' : 'user'
      const [key, otherKey] = [`${shelf}/${name}`, `${other}/${name}`]
      const path = join(roots[shelf], name, 'SKILL.md')
      const text = skillText(name, { body: `Step ${step}.` })
      const exists = texts.get(key) !== undefined

      if (verb === 'accept' || verb === 'reject') {
        const { id, file, ...candidate } = await propose(home, draftOf(name, { skills: [{ name, text }] }))
        const options = { destination: destinationOf(shelf), texts: { [file]: text } }
        markShown(desk, planAccept(desk, { id, ...candidate }, options))
        await (verb === 'accept' ? acceptCandidate(desk, id, options) : rejectCandidate(desk, id))
        pending.delete(name)
        change(verb === 'accept' ? { [key]: text } : {}, [name, id])
      } else if (verb === 'edit') {
        writeFile(path, text)
        texts.set(key, text)
      } else if (verb === 'move') {
        const isFree = texts.get(otherKey) === undefined
        if (await expect(exists && isFree, () => moveSkill(desk, path, destinationOf(other)))) change({ [key]: undefined, [otherKey]: texts.get(key) })
      } else if (verb === 'delete') {
        if (await expect(exists, () => deleteSkill(desk, path))) change({ [key]: undefined })
      } else if (verb === 'select') {
        await expect(exists, () => changeSelection(desk, { add: [{ path }] }))
      } else {
        const isUnedited = undoable.at(-1)?.files.every((file) => texts.get(file.key) === file.after) ?? false
        if (await expect(isUnedited, () => undo(desk))) {
          const { files, candidate } = undoable.pop()
          for (const file of files) texts.set(file.key, file.before)
          if (candidate) pending.set(...candidate)
        }
      }

      const onDisk = Object.entries(roots).flatMap(([each, root]) => Object.entries(snapshot(root)).map(([file, content]) => [`${each}/${file}`, content]))
      const expected = [...texts].filter(([, content]) => content).map(([place, content]) => [`${place}/SKILL.md`, content])
      assert.deepEqual(Object.fromEntries(onDisk), Object.fromEntries(expected))
      assert.deepEqual(new Set(listPending(desk).map(({ id }) => id)), new Set(pending.values()))
      for (const chosen of readSelection(desk).skills) assert.equal(chosen.project !== undefined, chosen.path.startsWith(home.projectRoot))
    }
  }), { seed: 20270102, numRuns: 40 }))
})
