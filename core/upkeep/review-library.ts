import { readUsage, type Usage } from '../activity/uses.ts'
import { recordReader } from '../library/records.ts'
import { type Library, loadedSkills } from '../library/scan.ts'
import { readSkillFile, type Skill } from '../library/skill.ts'
import { indexLibrary } from '../search/library-index.ts'
import { overlappingPairs } from '../search/overlap.ts'
import { UNUSED_AFTER_DAYS } from '../limits.ts'
import { readSelection } from '../selection/selection.ts'
import type { Desk } from '../state/desk.ts'
import { unlessMissing } from '../state/files.ts'
import { collectInSlices } from '../state/slices.ts'
import { estimateTokens } from '../tokens/estimate.ts'
import { readDismissedOverlaps } from './dismissed.ts'

/** An injected skill is paid for on every request, any other only when it is loaded. */
const COSTLY_TOKENS = { injected: 2000, loaded: 8000 }
const DAY_MS = 86_400_000

export type LibraryFinding =
  | { kind: 'broken'; skill: Skill }
  | { kind: 'overlapping'; skill: Skill; other: Skill; similarity: number }
  | { kind: 'costly'; skill: Skill; tokens: number; injected: boolean }
  | { kind: 'unused'; skill: Skill; lastUsedAt: string | undefined }

/** What in a library deserves a look, the most pressing kind first. It changes nothing. */
export async function reviewLibrary(desk: Desk, library: Library, signal?: AbortSignal): Promise<LibraryFinding[]> {
  const skills = loadedSkills(library)
  const isDismissed = readDismissedOverlaps(desk)
  const pairs = await overlappingPairs(await indexLibrary(desk, skills, { signal }), signal)
  const costly = (await collectInSlices(findCostly(desk, skills), signal)).flat().sort((a, b) => b.tokens - a.tokens)
  return [
    ...library.skills.filter(({ error }) => error).map((skill) => ({ kind: 'broken' as const, skill })),
    ...pairs
      .filter(({ a, b }) => !isDismissed(a.path, b.path))
      .map(({ a, b, similarity }) => ({ kind: 'overlapping' as const, skill: a, other: b, similarity })),
    ...costly,
    ...(await collectInSlices(findUnused(desk, skills, await readUsage(desk)), signal)).flat(),
  ]
}

function* findCostly(desk: Desk, skills: Skill[]): Generator<Extract<LibraryFinding, { kind: 'costly' }>[]> {
  const selected = new Set(readSelection(desk).skills.map(({ path }) => path))
  for (const skill of skills) {
    const injected = selected.has(skill.path)
    const limit = COSTLY_TOKENS[injected ? 'injected' : 'loaded']
    // No text has more tokens than bytes, so small files need no reading.
    const tokens = skill.bytes > limit ? estimateTokens(unlessMissing(() => readSkillFile(skill.path))?.toString() ?? '') : 0
    yield tokens > limit ? [{ kind: 'costly', skill, tokens, injected }] : []
  }
}

function* findUnused(desk: Desk, skills: Skill[], usage: Map<string, Usage>): Generator<LibraryFinding[]> {
  const recordOf = recordReader(desk)
  const cutoff = Date.now() - UNUSED_AFTER_DAYS * DAY_MS
  for (const skill of skills) {
    const { id, pinned } = recordOf(skill.path)
    const lastUsedAt = usage.get(id)?.last.at
    const isIdle = Math.max(skill.modifiedAt, lastUsedAt === undefined ? 0 : Date.parse(lastUsedAt)) < cutoff
    yield isIdle && !pinned ? [{ kind: 'unused', skill, lastUsedAt }] : []
  }
}
