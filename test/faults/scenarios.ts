import { mkdirSync, symlinkSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { undo } from '../../core/features/upkeep/undo.ts'
import { readRecord } from '../../core/library/skills/records.ts'
import { acceptCandidate } from '../../core/features/review/accept.ts'
import { listPending, listSettled } from '../../core/library/candidate.ts'
import { changeSelection } from '../../core/library/selection/change-selection.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { deleteSkill } from '../../core/features/shelves/edit.ts'
import { moveSkill } from '../../core/features/shelves/move.ts'
import { renameSkill, renameSkillFile } from '../../core/features/shelves/rename.ts'
import { baseAt, deskOf, draftOf, propose, snapshot, updateOf } from '../support/desk.ts'
import { skillText, type TestHome, writeFile, writeSkill } from '../support/home.ts'

const pathOf = (home: TestHome, name: string) => join(home.userRoot, name, 'SKILL.md')
const acceptFirst = (home: TestHome) => acceptCandidate(deskOf(home), listPending(deskOf(home))[0].id)
const proposeUpdate = (home: TestHome, body = 'Updated.') => propose(home, updateOf(pathOf(home, 'a'), skillText('a', { body })))
const proposeMerge = (home: TestHome) =>
  propose(home, draftOf('c', { kind: 'merge', sources: ['a', 'b'].map((name) => baseAt(pathOf(home, name))) }))
const proposeFiles = (home: TestHome) =>
  propose(home, draftOf('a', { kind: 'update', skills: [{
    name: 'a', text: skillText('a'), target: baseAt(pathOf(home, 'a')), resources: [{ path: 'scripts/run.sh', content: 'new' }, { path: 'docs/x.md', content: 'x' }],
  }] }))
const rename = (home: TestHome) => renameSkill(deskOf(home), pathOf(home, 'a'), 'renamed')

async function addSecondLink(home: TestHome) {
  const root = join(home.agentsHome, 'skills')
  mkdirSync(root, { recursive: true })
  symlinkSync(relative(root, join(home.userRoot, 'a')), join(root, 'a'))
}

interface Scenario {
  prepare?(home: TestHome): Promise<unknown>
  act(home: TestHome): Promise<unknown>
}

/** Each starts from `seed`. */
export const SCENARIOS: Record<string, Scenario> = {
  'accept of a new skill': { prepare: (home) => propose(home, draftOf('c')), act: acceptFirst },
  'accept of an update': { prepare: proposeUpdate, act: acceptFirst },
  'accept of a merge': { prepare: proposeMerge, act: acceptFirst },
  'undo of a merge': { prepare: (home) => proposeMerge(home).then(() => acceptFirst(home)), act: (home) => undo(deskOf(home)) },
  'filing a newer candidate': { prepare: proposeUpdate, act: (home) => proposeUpdate(home, 'Newer.') },
  'move': { prepare: addSecondLink, act: (home) => moveSkill(deskOf(home), pathOf(home, 'a'), { shelf: 'project', cwd: home.workspace }) },
  'accept of an update to several files': { prepare: proposeFiles, act: acceptFirst },
  'accept of a file in a folder’s place': {
    prepare: (home) => propose(home, draftOf('a', { kind: 'update', skills: [{
      name: 'a', text: skillText('a'), target: baseAt(pathOf(home, 'a')), resources: [{ path: 'scripts', content: 'x' }], removed: ['scripts/run.sh'],
    }] })),
    act: acceptFirst,
  },
  'rename': { prepare: addSecondLink, act: rename },
  'undo of a rename': { prepare: rename, act: (home) => undo(deskOf(home)) },
  'rename of a script': {
    act: (home) => renameSkillFile(deskOf(home), pathOf(home, 'a'), { from: join(home.userRoot, 'a/scripts/run.sh'), to: join(home.userRoot, 'a/bin/go.sh') }),
  },
  'delete': { prepare: addSecondLink, act: (home) => deleteSkill(deskOf(home), pathOf(home, 'a')) },
}

export async function seed(home: TestHome) {
  const path = writeSkill(home.userRoot, 'a')
  writeFile(join(dirname(path), 'scripts', 'run.sh'), 'echo')
  writeFile(join(dirname(path), '.env'), 'LOCAL=1')
  writeSkill(home.userRoot, 'b', { body: 'Use /a, or [its script](../a/scripts/run.sh).' })
  await changeSelection(deskOf(home), { add: [{ path }] })
}

/** All that a person could notice, free of ids, times and the home's own path. */
export function observe(home: TestHome) {
  const desk = deskOf(home)
  return {
    user: snapshot(home.userRoot),
    links: snapshot(join(home.agentsHome, 'skills')),
    project: snapshot(home.projectRoot),
    pending: listPending(desk).map(({ id }) => Object.values(snapshot(join(home.stateDir, 'candidates', id)))),
    settled: listSettled(desk).map(({ settled }) => settled?.as),
    selected: readSelection(desk).skills.map(({ name, project }) => [name, project !== undefined]),
    parents: readRecord(desk, pathOf(home, 'c')).parents?.length,
    damaged: snapshot(join(home.stateDir, 'damaged')),
  }
}
