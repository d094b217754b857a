import assert from 'node:assert/strict'
import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { Refusal } from '../../core/base/refusal.ts'
import { acceptCandidate } from '../../core/features/review/accept.ts'
import { planAccept } from '../../core/features/review/plan.ts'
import { rejectCandidate } from '../../core/features/review/settle.ts'
import { markShown } from '../../core/features/review/shown.ts'
import { deleteSkill } from '../../core/features/shelves/edit.ts'
import { moveSkill } from '../../core/features/shelves/move.ts'
import { renameSkill } from '../../core/features/shelves/rename.ts'
import { undo } from '../../core/features/upkeep/undo.ts'
import { listPending } from '../../core/library/candidate.ts'
import { changeSelection } from '../../core/library/selection/change-selection.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { markSkill, readRecord } from '../../core/library/skills/records.ts'
import { baseAt, createDesk, draftOf, propose, snapshot } from '../support/desk.ts'
import { skillText, writeFile } from '../support/home.ts'

const operation = fc.record({
  verb: fc.constantFrom('accept', 'accept', 'update', 'reject', 'edit', 'editFile', 'move', 'rename', 'delete', 'select', 'undo', 'undo', 'undo'),
  name: fc.constantFrom('a', 'b'),
  shelf: fc.constantFrom('user', 'project'),
  resource: fc.constantFrom('notes.md', 'scripts/run.sh'),
})

describe('random operations', () => {
  it('leave the library as a simple model of it says', () => fc.assert(fc.asyncProperty(fc.array(operation, { minLength: 15, maxLength: 30 }), async (operations) => {
    const { home, desk } = createDesk()
    const roots = { user: home.userRoot, project: home.projectRoot }
    // Every user skill can also be reached through this link.
    const linkedRoot = join(home.agentsHome, 'skills')
    for (const folder of [home.userRoot, home.agentsHome]) mkdirSync(folder, { recursive: true })
    symlinkSync(home.userRoot, linkedRoot)
    const destinationOf = (shelf) => ({ shelf, cwd: home.workspace })
    // The model: contents by `<shelf>/<name>/<file>`, the pending id for each new name or updated skill, and for each change what it replaced.
    const files = new Map()
    const pending = new Map()
    const undoable = []

    const filesOf = (folder) => [...files].filter(([key]) => key.startsWith(`${folder}/`)).map(([key, content]) => [key.slice(folder.length + 1), content])
    const inFolder = (folder, entries) => Object.fromEntries(entries.map(([file, content]) => [`${folder}/${file}`, content]))
    const emptied = (folder) => inFolder(folder, filesOf(folder).map(([file]) => [file, undefined]))
    const set = (key, content) => (content === undefined ? files.delete(key) : files.set(key, content))
    const change = (updates, more = {}) => {
      const changed = Object.entries(updates).map(([key, after]) => ({ key, before: files.get(key), after })).filter(({ before, after }) => before !== after)
      undoable.push({ ...more, changed })
      for (const { key, after } of changed) set(key, after)
    }
    const expect = async (shouldWork, work) => {
      const worked = await work().then(() => true, (error) => (error instanceof Refusal ? false : Promise.reject(error)))
      assert.equal(worked, shouldWork)
      return worked
    }

    for (const [step, { verb, name, shelf, resource }] of operations.entries()) {
      const [otherShelf, otherName] = [shelf === 'user' ? 'project' : 'user', name === 'a' ? 'b' : 'a']
      const folder = `${shelf}/${name}`
      const path = join(roots[shelf], name, 'SKILL.md')
      const text = skillText(name, { description: 'Use for a step.', body: `Step ${step}.` })
      const isSkill = (each) => files.has(`${each}/SKILL.md`)
      const exists = isSkill(folder)

      if (verb === 'accept' || verb === 'reject' || (verb === 'update' && exists)) {
        const isUpdate = verb === 'update'
        const skill = { name, text, resources: [{ path: resource, content: `${step}` }], ...(isUpdate && { target: baseAt(path) }) }
        const claim = isUpdate ? readRecord(desk, path).id : name
        const { id, file, ...candidate } = await propose(home, draftOf(name, { kind: isUpdate ? 'update' : 'new', origin: 'requested', skills: [skill] }))
        const options = { destination: destinationOf(shelf), texts: { [file]: text } }
        markShown(desk, planAccept(desk, { id, ...candidate }, options))
        await (verb === 'reject' ? rejectCandidate(desk, id) : acceptCandidate(desk, id, options))
        pending.delete(claim)
        const written = { ...(isUpdate ? {} : emptied(folder)), ...inFolder(folder, [['SKILL.md', text], [resource, `${step}`]]) }
        change(verb === 'reject' ? {} : written, { candidate: [claim, id], created: verb !== 'reject' && !exists && folder })
      } else if (verb === 'edit' || (verb === 'editFile' && exists)) {
        const [file, content] = verb === 'edit' ? ['SKILL.md', text] : [resource, `by hand ${step}`]
        writeFile(join(roots[shelf], name, file), content)
        files.set(`${folder}/${file}`, content)
      } else if (verb === 'move' || verb === 'rename') {
        const to = verb === 'move' ? `${otherShelf}/${name}` : `${shelf}/${otherName}`
        const work = () => (verb === 'move' ? moveSkill(desk, path, destinationOf(otherShelf)) : renameSkill(desk, path, otherName))
        const moved = filesOf(folder).map(([file, content]) => [file, content.replace(`name: ${name}`, `name: ${to.split('/')[1]}`)])
        if (await expect(exists && filesOf(to).length === 0, work)) change({ ...emptied(folder), ...inFolder(to, moved) }, { moved: [folder, to] })
      } else if (verb === 'delete') {
        if (await expect(exists, () => deleteSkill(desk, path))) change(emptied(folder))
      } else if (verb === 'select') {
        await expect(exists, () => changeSelection(desk, { add: [{ path }] }))
      } else if (verb === 'undo') {
        const { changed, candidate, created, moved } = undoable.at(-1) ?? {}
        const addedTo = (each) => filesOf(each).filter(([file]) => !changed.some(({ key }) => key === `${each}/${file}`))
        const isUnedited = changed?.every(({ key, after }) => files.get(key) === after) && !(created && addedTo(created).length > 0)
        if (await expect(isUnedited ?? false, () => undo(desk))) {
          undoable.pop()
          // A file that was added after a move goes back with the skill.
          for (const [file, content] of moved ? addedTo(moved[1]) : []) {
            files.delete(`${moved[1]}/${file}`)
            files.set(`${moved[0]}/${file}`, content)
          }
          for (const { key, before } of changed) set(key, before)
          if (candidate) pending.set(...candidate)
        }
      }

      const onDisk = Object.entries(roots).flatMap(([each, root]) => Object.entries(snapshot(root)).map(([file, content]) => [`${each}/${file}`, content]))
      assert.deepEqual(Object.fromEntries(onDisk), Object.fromEntries(files))
      assert.deepEqual(new Set(listPending(desk).map(({ id }) => id)), new Set(pending.values()))
      for (const chosen of readSelection(desk).skills) assert.equal(chosen.project !== undefined, chosen.path.startsWith(home.projectRoot))
      if (isSkill(`user/${name}`)) {
        const [direct, linked] = [home.userRoot, linkedRoot].map((root) => join(root, name, 'SKILL.md'))
        await markSkill(desk, linked, { loadWhenRelevant: step % 2 === 0 || undefined })
        assert.deepEqual({ ...readRecord(desk, direct), path: linked }, { ...readRecord(desk, linked), path: linked })
      }
    }
  }), { seed: 20270102, numRuns: 40 }))
})
