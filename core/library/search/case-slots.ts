import { existsSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { flatMapInSlices } from '../../base/slices.ts'
import type { Desk } from '../../store/desk.ts'
import { listFolder } from '../../store/files.ts'
import { CASES_FOLDER } from '../../text/cases.ts'
import { analyseRequests } from '../../text/ranking/analysis.ts'
import type { ExampleSlot } from '../../text/ranking/postings.ts'
import { holdsCases, readCases } from '../skills/cases.ts'
import { SKILL_FILE } from '../skills/locate.ts'
import { cachedSlots } from './cached-slots.ts'
import type { Indexable } from './library-index.ts'
import { ignoringErrors } from './segment-cache.ts'

/** Empty if the folder has no cases. */
function stampOf(folder: string): string {
  return listFolder(folder)
    .filter((name) => holdsCases(`${CASES_FOLDER}/${name}`))
    .map((name) => {
      const stats = statSync(join(folder, name), { throwIfNoEntry: false })
      return `${name}:${stats?.size}:${stats?.ctimeMs}`
    })
    .join()
}

/** The prompts of a skill's cases, except those that should not load it. */
function promptsIn(desk: Desk, skillFolder: string): string[] {
  const { tasks, triggers } = readCases(desk, skillFolder)
  const prompts = new Set([...triggers, ...tasks].map(({ prompt }) => prompt))
  for (const { prompt, shouldTrigger } of triggers) if (!shouldTrigger) prompts.delete(prompt)
  return [...prompts]
}

/** The analysed cases of the skills that have some. Cases that cannot be read count as none, so that search still works. */
export async function caseSlots(desk: Desk, skills: readonly Indexable[]): Promise<ExampleSlot[]> {
  const sources = await flatMapInSlices([...skills.entries()], ([position, { path: file = '' }]) => {
    const path = file.slice(0, -SKILL_FILE.length) + CASES_FOLDER
    const stamp = basename(file) === SKILL_FILE && existsSync(path) && ignoringErrors(() => stampOf(path))
    return stamp ? [{ position, path, stamp }] : []
  })
  const slots = await cachedSlots(desk, 'cases', sources, ({ path }) =>
    analyseRequests(ignoringErrors(() => promptsIn(desk, dirname(path))) ?? [], 'cases'),
  )
  return slots.map((slot, at) => ({ ...slot, position: sources[at]!.position }))
}
