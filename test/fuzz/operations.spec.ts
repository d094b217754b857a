import assert from 'node:assert/strict'
import { existsSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { listVersions } from '../../core/library/skills/versions.ts'
import { undo } from '../../core/features/upkeep/undo.ts'
import { readRecord } from '../../core/library/skills/records.ts'
import { listRoots } from '../../core/library/skills/roots.ts'
import { scanLibrarySync } from '../../core/library/skills/scan.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { acceptCandidate } from '../../core/features/review/accept.ts'
import { rejectCandidate } from '../../core/features/review/settle.ts'
import { changeSelection } from '../../core/library/selection/change-selection.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { deleteSkill } from '../../core/features/shelves/edit.ts'
import { disabledRoots, disableSkill, enableSkill, moveSkill } from '../../core/features/shelves/move.ts'
import { listDamagedFiles } from '../../core/store/damaged.ts'
import { fuzz } from './fuzz.ts'
import { baseAt, createDesk, draftOf, propose, snapshot, updateOf } from '../support/desk.ts'
import { skillText, writeFile, writeSkill } from '../support/home.ts'
import { restoreVersion } from '../../core/features/shelves/restore.ts'
import { renameSkill, renameSkillFile } from '../../core/features/shelves/rename.ts'

const operation = fc.record({
  verb: fc.constantFrom('new', 'update', 'promote', 'merge', 'split', 'replace', 'compose', 'move', 'rename', 'renameFile', 'disable', 'enable', 'delete', 'restore', 'undo'),
  picks: fc.tuple(fc.nat(99), fc.nat(99)),
  name: fc.constantFrom('a', 'b', 'c', 'd'),
  shelf: fc.constantFrom(undefined, 'user', 'project', 'session'),
})

describe('random operations of every kind', () => {
  fuzz('never give a root two skills of one name or a project a local file, and each Undo brings back exactly the state before', {
    inputs: fc.array(operation, { minLength: 8, maxLength: 16 }),
    runs: 15,
    async holds(operations) {
      const { home, desk } = createDesk()
      const roots = listRoots(desk, { cwds: [home.workspace], sessionIds: ['session-1'] })
      const paths = [writeSkill(home.userRoot, 'a'), writeFile(join(home.userRoot, 'b.md'), skillText('b')), writeSkill(home.projectRoot, 'c')]
      for (const path of [paths[0], paths[2]]) writeFile(join(dirname(path), 'scripts', 'run.sh'), `echo ${path}`)
      writeFile(join(dirname(paths[0]), '.env'), 'LOCAL=1')
      const linked = writeSkill(join(home.agentsHome, 'skills'), 'd', { body: 'Use /a and [its script](../a/scripts/run.sh).' })
      writeFile(join(dirname(linked), 'scripts', 'run.sh'), 'echo linked')
      symlinkSync(dirname(linked), join(home.userRoot, 'd'))
      await changeSelection(desk, { add: paths.map((path) => ({ path })) })
      const observe = () => ({
        files: [...roots.map(({ path }) => path), join(home.stateDir, 'disabled')].map(snapshot),
        selected: readSelection(desk).skills.toSorted((a, b) => a.name.localeCompare(b.name)),
        ids: scanLibrarySync(roots).skills.map(({ path }) => readRecord(desk, path).id),
      })
      const past = []
      const undoLast = async () => {
        const { entryId, before } = past.pop()
        await undo(desk, entryId)
        assert.deepEqual(observe(), before)
      }

      for (const [step, { verb, picks, name, shelf }] of operations.entries()) {
        const { skills } = scanLibrarySync(verb === 'enable' ? disabledRoots(desk) : roots)
        const [one, other] = picks.map((pick) => skills[pick % skills.length])
        if (verb === 'undo' && past.length > 0) await undoLast()
        if (verb === 'undo' || !one) continue
        const destination = shelf && { shelf, cwd: home.workspace, sessionId: 'session-1' }
        const drafted = (each) => ({ name: each, text: skillText(each, { body: `Step ${step}.` }), resources: step % 3 ? [] : [{ path: 'notes.md', content: `${step}` }] })
        const accept = async (draft) => {
          const { id } = await propose(home, { ...draft, origin: 'requested' })
          return acceptCandidate(desk, id, { destination }).then(({ entry }) => entry, async (error) => {
            await rejectCandidate(desk, id)
            throw error
          })
        }
        const evolve = (sources, names) => accept(draftOf(name, { kind: verb, sources: [...new Set(sources)].map(({ path }) => baseAt(path)), skills: names.map(drafted) }))
        const act = {
          new: () => evolve([], [name]),
          update: () => accept(updateOf(one.path, drafted(step % 4 ? one.name : name).text)),
          promote: () => accept(updateOf(one.path, baseAt(one.path).text, { kind: 'promote' })),
          merge: () => evolve([one, other], [name]),
          split: () => evolve([one], [name, `${name}-part`]),
          replace: () => evolve([one], [name]),
          compose: () => evolve([one, other], [name]),
          move: () => moveSkill(desk, one.path, destination ?? { shelf: 'user' }),
          rename: () => renameSkill(desk, one.path, name),
          disable: () => disableSkill(desk, one.path),
          enable: () => enableSkill(desk, one.path),
          delete: () => deleteSkill(desk, one.path),
          restore: async () => {
            const [first] = await listVersions(desk, readRecord(desk, one.path).id)
            return first && restoreVersion(desk, one.path, first)
          },
          renameFile: async () => one.folder && renameSkillFile(desk, one.path, { from: join(one.folder, 'scripts'), to: join(one.folder, name) }),
        }[verb]

        const before = observe()
        const entry = await act().catch((error) => (error instanceof Refusal ? undefined : Promise.reject(error)))
        if (entry) past.push({ entryId: entry.id, before })
        else assert.deepEqual(observe(), before)
        const placed = scanLibrarySync(roots).skills.map((skill) => `${skill.root.path} ${skill.name}`)
        assert.deepEqual(placed, [...new Set(placed)])
        assert.deepEqual(Object.keys(snapshot(home.projectRoot)).filter((path) => path.endsWith('.env')), [])
        assert.deepEqual(readSelection(desk).skills.filter(({ path }) => !existsSync(path)), [])
      }
      const changed = past.length > 0
      while (past.length > 0) await undoLast()
      assert.deepEqual(listDamagedFiles(desk), [])
      return changed
    },
  })
})
