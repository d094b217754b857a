// What an imported skill remembers: where it came from, and what was changed on the way in.
import * as z from 'zod/mini'
import { Hash } from '../../base/hash.ts'
import { t } from '../../base/messages.ts'

const CHANGES = [
  'repair',
  'name',
  'old-name',
  'key',
  'manual-only',
  'path',
  'shared-file',
  'variable',
  'command',
  'skill-name',
] as const
const GAPS = ['needs-skill', 'left-behind', 'not-taken', 'stored-elsewhere', 'untranslated'] as const

/** A change that makes a skill work in DSH, or a gap that no change could close. */
export const Adaptation = z.strictObject({
  kind: z.enum([...CHANGES, ...GAPS]),
  /** The skill's file that it is about. */
  file: z.string(),
  before: z.string(),
  after: z.string(),
  /** Zero-based, in the file as it was imported. */
  lines: z.array(z.int()),
  /** The version that was imported before had it too. */
  isOld: z.optional(z.literal(true)),
})
export type Adaptation = z.infer<typeof Adaptation>

const CommitId = z.string().check(z.regex(/^[0-9a-f]{40,64}$/))
const Commit = z.strictObject({ id: CommitId, date: z.string(), author: z.string(), subject: z.string() })
export type Commit = z.infer<typeof Commit>

export const ImportedVersion = z.strictObject({
  name: z.string(),
  /** A path, or a git URL without credentials. */
  source: z.string(),
  hash: Hash,
  files: Hash,
  /** The path of its SKILL.md in the source. */
  file: z.optional(z.string()),
  /** The name that it has in the source, if it had to get another. */
  nameAtSource: z.optional(z.string()),
  ref: z.optional(z.string()),
  /** Set if the source is a git repository. */
  commit: z.optional(CommitId),
  /** The newest commits that touched it since the version before. */
  commits: z.optional(z.array(Commit)),
  adaptations: z.optional(z.array(Adaptation)),
  /** The hashes of the imported version that it came as an update of. */
  updates: z.optional(z.strictObject({ hash: Hash, files: Hash })),
})
export type ImportedVersion = z.infer<typeof ImportedVersion>

/** All that is known of an imported version before its files are stored. */
export type Provenance = Omit<ImportedVersion, 'name' | 'hash' | 'files'>

/** Whether two imported versions have the same files. */
export function isSameImport(a: Pick<ImportedVersion, 'hash' | 'files'>, b: Pick<ImportedVersion, 'hash' | 'files'>): boolean {
  return a.hash === b.hash && a.files === b.files
}

export function isGap({ kind }: Adaptation): boolean {
  return (GAPS as readonly string[]).includes(kind)
}

/** The adaptations that a reviewer has not seen in an earlier version, gaps first. */
export function newAdaptations(imported: Pick<ImportedVersion, 'adaptations'> | undefined): Adaptation[] {
  return (imported?.adaptations ?? []).filter(({ isOld }) => !isOld).sort((a, b) => Number(isGap(b)) - Number(isGap(a)))
}

export function describeCommit({ id, date, author, subject }: Commit): string {
  return `${id.slice(0, 7)} ${subject} (${author}, ${date})`
}

/** The place, the change and its reason. */
export function describeAdaptation(adaptation: Adaptation): string {
  const { kind, file, before, after, lines } = adaptation
  const place =
    lines.length === 0
      ? file
      : `${file}:${lines
          .slice(0, 5)
          .map((line) => line + 1)
          .join(',')}${lines.length > 5 ? ',…' : ''}`
  const change = before === '' || kind === 'manual-only' ? t('Added "{0}".', after) : t('"{0}" became "{1}".', before, after)
  return `${place}: ${after === '' && kind !== 'repair' ? '' : `${change} `}${reasonFor(adaptation)}`
}

export function reasonFor({ kind, before }: Adaptation): string {
  switch (kind) {
    case 'repair':
      return t('DSH would have dropped the skill, or cut its description.')
    case 'name':
      return t('Another skill has this name.')
    case 'old-name':
      return t('The name had to change, and a search still finds the old one here.')
    case 'key':
      return t('DSH reads the key only in this spelling.')
    case 'manual-only':
      return t('The author let only you start this skill, with "{0}", which DSH does not read.', before)
    case 'path':
      return t('This is where the file is once the skill is on a shelf.')
    case 'shared-file':
      return t('Copied from {0}, because the skill needs it and it lies outside the skill’s folder.', before)
    case 'variable':
      return t('DSH does not fill in this variable.')
    case 'command':
      return t('DSH does not run a command when it loads a skill, so the model is asked to.')
    case 'skill-name':
      return t('This is the name that DSH knows that skill by.')
    case 'needs-skill':
      return t('It refers to the skill "{0}", which must be on the same shelf.', before)
    case 'left-behind':
      return t('{0} did not come along: it is a local file, cannot be copied, or is past the limit for shared files.', before)
    case 'not-taken':
      return t('The source has a file {0}, which was not taken: the skill may mean a file of your own project.', before)
    case 'stored-elsewhere':
      return t('Its content is in Git LFS or a submodule, and did not come along. Clone the repository, and import the folder.')
    case 'untranslated':
      return t('"{0}" works only in another agent, and could not be translated.', before)
  }
}
