// A record names the version that was imported last. The files may go back to an earlier one, by a restore or a switch of branch.
import { findBlob } from '../store/blobs.ts'
import type { Desk } from '../store/desk.ts'
import { type PastEntry, readJournal } from '../store/journal/entry.ts'
import { wordedLinesOf } from '../text/likeness.ts'
import { findCandidate } from './candidate.ts'
import { loadFileList, readFileList, textOf, type VersionFiles } from './skills/file-lists.ts'
import type { ImportedVersion } from './skills/imported.ts'
import { SKILL_FILE } from './skills/locate.ts'
import { readSkillFile, type Skill } from './skills/skill.ts'
import type { SkillVersion } from './skills/versions.ts'

interface StoredVersion {
  hash: string
  files: string
}

interface AcceptedImport {
  entryId: number
  imported: ImportedVersion
  /** What the accept wrote, with the person's edits. */
  written: StoredVersion
}

/** Reads the journal once, and only when it is first asked. */
export class ImportHistory {
  readonly #desk: Desk
  #accepts: PastEntry[] | undefined

  constructor(desk: Desk) {
    this.#desk = desk
  }

  /** The imported version that one of a skill's versions was made from. `latest` says which source and ref it follows now. */
  baseOfVersion(id: string, version: SkillVersion, latest: ImportedVersion | undefined): ImportedVersion | undefined {
    // A version that was found at an entry is what the skill held before that entry.
    const last = version.origin === 'found' ? version.entryId - 1 : version.entryId
    const accepted = this.#importsOf(id).find(({ entryId }) => entryId <= last)
    return accepted ? following(latest, accepted.imported) : latest
  }

  /** The imported version that a skill's present files were made from. */
  baseOfFiles(id: string, { path, folder }: Skill, latest: ImportedVersion): ImportedVersion {
    const [newest, ...earlier] = this.#importsOf(id)
    if (!newest || earlier.length === 0 || !isSameImport(newest.imported, latest)) return latest
    const desk = this.#desk
    const latestLines = storedLines(desk, latest)
    const versions = earlier.map(({ imported }) => ({ imported, lines: storedLines(desk, imported) }))
    const earlierBaseOf = (lines: Set<string>): ImportedVersion | undefined =>
      versions
        .filter((version) => ![...latestLines].some((line) => lines.has(line) && !version.lines.has(line)))
        .map(({ imported, lines: other }) => ({ imported, distance: distanceBetween(lines, other) }))
        .filter(({ distance }) => distance < distanceBetween(lines, latestLines))
        .sort((a, b) => a.distance - b.distance)[0]?.imported
    const base = earlierBaseOf(linesOfVersion(desk, readSkillFile(path), readFileList(folder)))
    // If the person kept none of the newest version's lines when they accepted it, their absence says nothing.
    return base && !earlierBaseOf(storedLines(desk, newest.written)) ? following(latest, base) : latest
  }

  /** Newest first. */
  #importsOf(id: string): AcceptedImport[] {
    this.#accepts ??= [...readJournal(this.#desk)].filter(({ action, undone }) => action === 'accept' && !undone)
    return this.#accepts.flatMap(({ id: entryId, candidateId, skills }) => {
      const { after: hash, filesAfter: files, id: writtenId } = skills[0] ?? {}
      if (writtenId !== id || !hash || !files || candidateId === undefined) return []
      const imported = findCandidate(this.#desk, candidateId)?.proposals[0]!.imported
      return imported ? { entryId, imported, written: { hash, files } } : []
    })
  }
}

function following(latest: ImportedVersion | undefined, base: ImportedVersion): ImportedVersion {
  if (!latest) return base
  return isSameImport(latest, base) ? latest : { ...base, source: latest.source, ref: latest.ref }
}

function isSameImport(a: ImportedVersion, b: ImportedVersion): boolean {
  return a.hash === b.hash && a.files === b.files
}

function storedLines(desk: Desk, { hash, files }: StoredVersion): Set<string> {
  return linesOfVersion(desk, findBlob(desk, hash) ?? '', loadFileList(desk, files))
}

/** Each line of each file, with the file's path before it. A file that is not text counts as one line. */
function linesOfVersion(desk: Desk, text: Buffer | string, files: VersionFiles): Set<string> {
  const texts = [...files].map(([path, file]) => ({
    path,
    text: textOf(desk, file) ?? ('hash' in file.state ? file.state.hash : file.state.link),
  }))
  return new Set(
    [{ path: SKILL_FILE, text }, ...texts].flatMap((file) =>
      [...wordedLinesOf(file.text)].map((line) => `${file.path}\n${line}`),
    ),
  )
}

function distanceBetween(a: Set<string>, b: Set<string>): number {
  return a.size + b.size - 2 * [...a].filter((line) => b.has(line)).length
}
