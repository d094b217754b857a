// Warns of a `/name` whose skill is gone. Only names that the journal knows count, since any other may be a path or a command.
import { basename } from 'node:path'
import { t } from '../../base/messages.ts'
import { rootEntryOf } from '../../library/skills/links.ts'
import type { Root } from '../../library/skills/roots.ts'
import { scanLibrarySync } from '../../library/skills/scan.ts'
import type { Desk } from '../../store/desk.ts'
import { readIfPresent } from '../../store/files.ts'
import { entryPath, JournalEntry, listEntryIds } from '../../store/journal/entry.ts'
import { decodeState } from '../../store/state-file.ts'
import { finding, type Finding, replacing } from '../../text/front-matter/finding.ts'
import { findSlashNames } from '../../text/slash-names.ts'
import { rootsReadWith } from './namesakes.ts'
import { withoutRepeats } from './repeats.ts'

/** For each name that a skill has lost: its new name, or `undefined` if the skill was removed or disabled. */
export type FormerNames = Map<string, string | undefined>

/** Matches the entries in which a skill moves or ends. Parsing every entry would cost several times as much. */
const MOVES_OR_ENDS = /"from": \{|"before": "\w+",\s+"after": null/

const known = new WeakMap<Desk, { lastId: number; names: FormerNames }>()

export function readFormerNames(desk: Desk): FormerNames {
  const cached = known.get(desk) ?? known.set(desk, { lastId: 0, names: new Map() }).get(desk)!
  try {
    for (const id of listEntryIds(desk).filter((each) => each > cached.lastId)) {
      const path = entryPath(desk, id)
      const text = readIfPresent(path)?.toString() ?? ''
      const entry = MOVES_OR_ENDS.test(text) ? decodeState(desk, text, JournalEntry, path) : undefined
      for (const { name, from, after } of entry?.skills ?? []) {
        const oldName = from && basename(rootEntryOf(from.path), '.md')
        if (after === null || entry?.action === 'disable') cached.names.set(name, undefined)
        else if (oldName && oldName !== name) cached.names.set(oldName, name)
      }
      cached.lastId = id
    }
  } catch {
    // Checks must run even if the state is unreadable or of a newer format.
  }
  return cached.names
}

export function goneWarnings(text: string, formerNames: FormerNames, exists: (name: string) => boolean): Finding[] {
  if (formerNames.size === 0) return []
  const findings = findSlashNames(text).flatMap((mention) => {
    const { name } = mention
    if (!formerNames.has(name) || exists(name)) return []
    const newName = formerNames.get(name)
    if (newName === undefined || !exists(newName))
      return finding(
        'mention.gone',
        mention,
        t('The skill "{0}" was removed or disabled. Change this step, or bring the skill back.', name),
        { cause: name },
      )
    const choices = [replacing(t('Change to "{0}"', `/${newName}`), mention, `/${newName}`)]
    return finding('mention.gone', mention, t('The skill "{0}" is now called "{1}".', name, newName), { cause: name, choices })
  })
  return withoutRepeats(findings)
}

export type GoneFinder = (text: string, root: Root) => Finding[]

/** `goneWarnings` for many skills. It reads a root only if one of its skills mentions a former name. */
export function goneFinder(desk: Desk, cwds: string[]): GoneFinder {
  const formerNames = readFormerNames(desk)
  const namesByRoot = new Map<string, Set<string>>()
  const namesAt = (root: Root): Set<string> => {
    if (!namesByRoot.has(root.path))
      namesByRoot.set(root.path, new Set(scanLibrarySync(rootsReadWith(desk, root, cwds)).skills.map(({ name }) => name)))
    return namesByRoot.get(root.path)!
  }
  return (text, root) => goneWarnings(text, formerNames, (name) => namesAt(root).has(name))
}
