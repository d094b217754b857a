import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod/mini'
import { MAX_INJECTED_SKILLS } from '../../../base/limits.ts'
import { changeSelection } from '../../../library/selection/change-selection.ts'
import { INJECTION_MODES, type InjectionMode, readSelection } from '../../../library/selection/selection.ts'
import { userRoots } from '../../../library/skills/roots.ts'
import { loadedSkills, scanLibrary } from '../../../library/skills/scan.ts'
import type { Desk } from '../../../store/desk.ts'
import { readIfPresent } from '../../../store/files.ts'
import { isSkillName } from '../../../text/front-matter/skill-name.ts'
import { parseYamlFile } from './yaml-file.ts'

/** DSH 0.2 renames the file to the second name when it first starts. */
const SETTINGS_FILES = ['settings.yaml', 'settings.yaml.imported']

const InjectorSettings = z.object({
  'skill-injector': z.object({ mode: z.catch(z.optional(z.enum(INJECTION_MODES)), undefined), selected: z.array(z.unknown()) }),
})

/** What taking over the skill-injector plugin's selection would do. */
export interface TakeOver {
  mode: InjectionMode | undefined
  /** The names to add to the selection. */
  names: string[]
  /** The names that are invalid or do not fit in the selection. */
  leftOut: string[]
}

/** Returns `undefined` if skill-injector's selection has nothing to add. Refuses settings that cannot be read. */
export function findTakeOver(desk: Desk): TakeOver | undefined {
  const path = SETTINGS_FILES.map((name) => join(desk.dshHome, name)).find((each) => existsSync(each))
  if (path === undefined) return undefined
  const text = new TextDecoder().decode(readIfPresent(path))
  if (!text.includes('skill-injector')) return undefined
  const injector = InjectorSettings.safeParse(parseYamlFile(text, path).toJS()).data?.['skill-injector']
  if (!injector) return undefined
  const selected = readSelection(desk).skills.map(({ name }) => name)
  const wanted = [...new Set(injector.selected.map(String))].filter((name) => !selected.includes(name))
  const names = wanted.filter(isSkillName).slice(0, Math.max(0, MAX_INJECTED_SKILLS - selected.length))
  return names.length > 0 ? { mode: injector.mode, names, leftOut: wanted.filter((name) => !names.includes(name)) } : undefined
}

/** Like `findTakeOver`, but never throws: unreadable settings must not make Connect fail. Doctor reports them. */
export function offerTakeOver(desk: Desk): TakeOver | undefined {
  try {
    return findTakeOver(desk)
  } catch {
    return undefined
  }
}

/** Resolves names to user skills only. Selecting a project skill would approve text that the user has not been shown. */
export async function takeOver(desk: Desk, { mode, names }: TakeOver): Promise<void> {
  const paths = new Map(loadedSkills(await scanLibrary(userRoots(desk))).map(({ name, path }) => [name, path]))
  const add = names.map((name) => {
    const path = paths.get(name)
    return path === undefined ? { name } : { path }
  })
  await changeSelection(desk, { mode, add })
}
