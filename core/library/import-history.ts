// A record names the version that was imported last. The files may go back to an earlier one, by a restore or a switch of branch.
import { findBlob } from '../store/blobs.ts'
import type { Desk } from '../store/desk.ts'
import { type PastEntry, readJournal } from '../store/journal/entry.ts'
import { wordedLinesOf } from '../text/likeness.ts'
import { mergeEdits } from '../text/merging/merge.ts'
import { findCandidate } from './candidate.ts'
import { loadFileList, readFileList, textOf, type VersionFiles } from './skills/file-lists.ts'
import { type ImportedVersion, isSameImport } from './skills/imported.ts'
import { SKILL_FILE } from './skills/locate.ts'
import { readSkillFile, type Skill } from './skills/skill.ts'
import type { SkillVersion } from './skills/versions.ts'

/** The texts of a version, by path. */
type Texts = Map<string, string>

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
    const newer = storedTexts(desk, latest)
    const versions = earlier.map(({ imported }) => ({ imported, texts: storedTexts(desk, imported) }))
    const earlierBaseOf = (present: Texts): ImportedVersion | undefined =>
      versions
        .map((version) => ({ ...version, distance: distanceBetween(present, version.texts) }))
        .filter(({ texts, distance }) => distance < distanceBetween(present, newer) && lacksChange(present, texts, newer))
        .sort((a, b) => a.distance - b.distance)[0]?.imported
    const base = earlierBaseOf(textsOf(desk, readSkillFile(path), readFileList(folder)))
    // If the person kept none of the newest version's lines when they accepted it, their absence says nothing.
    return base && !earlierBaseOf(storedTexts(desk, newest.written)) ? following(latest, base) : latest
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

function storedTexts(desk: Desk, { hash, files }: StoredVersion): Texts {
  return textsOf(desk, findBlob(desk, hash) ?? '', loadFileList(desk, files))
}

/** A file that is not text counts as one line. */
function textsOf(desk: Desk, text: Buffer | string, files: VersionFiles): Texts {
  const others = [...files].map(([path, file]): [string, string] => [
    path,
    textOf(desk, file) ?? ('hash' in file.state ? file.state.hash : file.state.link),
  ])
  return new Map([[SKILL_FILE, text.toString()], ...others])
}

/** Whether `present` shows no trace of the change from `older` to `newer`: none of its lines in any file, and no edit in its place. */
function lacksChange(present: Texts, older: Texts, newer: Texts): boolean {
  const [presentLines, olderLines] = [linesIn(present), linesIn(older)]
  const isEditedInPlace = ([path, text]: [string, string]): boolean =>
    present.has(path) && mergeEdits(older.get(path) ?? '', present.get(path)!, text).outcome === 'conflict'
  return ![...linesIn(newer)].some((line) => presentLines.has(line) && !olderLines.has(line)) && ![...newer].some(isEditedInPlace)
}

function linesIn(texts: Texts): Set<string> {
  return wordedLinesOf([...texts.values()].join('\n'))
}

/** The number of lines that only one of the two has. */
function distanceBetween(a: Texts, b: Texts): number {
  const [first, second] = [linesIn(a), linesIn(b)]
  return first.size + second.size - 2 * [...first].filter((line) => second.has(line)).length
}
