import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { MAX_SKILL_BYTES } from '../../base/limits.ts'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import type { Desk } from '../../store/desk.ts'
import { listFolder } from '../../store/files.ts'
import { type Cases, CASES_FILE, CASES_FOLDER, parseCases } from '../../text/cases.ts'
import { readVersionFile, sizeOf, textOf, type VersionFile, type VersionFiles } from './file-lists.ts'

/** Files of trigger cases have many names, such as `trigger-evals.json` and `eval_queries.json`. */
const TRIGGER_FILE = /^evals\/[^/]*(?:trigger|quer|routing)[^/]*\.json$/i

export function holdsCases(path: string): boolean {
  return path === CASES_FILE || TRIGGER_FILE.test(path)
}

/** The cases among the files of a version. A file that cannot be read adds a problem. */
export function casesIn(desk: Desk, files: VersionFiles): Cases {
  const read = [...files].filter(([path]) => holdsCases(path)).map(([path, file]) => ({ path, ...casesInFile(desk, path, file) }))
  const triggers = new Map(read.flatMap((each) => each.triggers).map((each) => [each.prompt, each]))
  return {
    tasks: read.find(({ path }) => path === CASES_FILE)?.tasks ?? [],
    triggers: [...triggers.values()],
    problems: read.flatMap(({ problems }) => problems),
  }
}

/** The cases of the skill in `folder`. It reads no other file of the skill. */
export function readCases(desk: Desk, folder: string | undefined): Cases {
  const hasCases = folder !== undefined && existsSync(join(folder, CASES_FOLDER))
  const paths = hasCases ? listFolder(join(folder, CASES_FOLDER)).map((name) => `${CASES_FOLDER}/${name}`) : []
  const files = paths.filter((path) => holdsCases(path) && statSync(join(folder!, path), { throwIfNoEntry: false })?.isFile())
  return casesIn(desk, new Map(files.map((path) => [path, readVersionFile(folder!, path)])))
}

function casesInFile(desk: Desk, path: string, file: VersionFile): Cases {
  try {
    if ('link' in file.state) throw new Refusal('invalid', t('{0} is a link. Put the file itself in its place.', path))
    if (sizeOf(desk, file) > MAX_SKILL_BYTES) throw new Refusal('limit', t('{0} is larger than the limit of 2 MB.', path))
    const text = textOf(desk, file)
    if (text === undefined) throw new Refusal('invalid', t('{0} is not UTF-8 text. Save it as UTF-8 and try again.', path))
    return parseCases(text.replace(/^\uFEFF/, ''), path)
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    return { tasks: [], triggers: [], problems: [error.message] }
  }
}
