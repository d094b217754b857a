import { collectInSlices } from '../../base/slices.ts'
import { findSuspectSkills, type Suspicion } from '../../library/activity/suspects.ts'
import { readUsage, type Usage } from '../../library/activity/uses.ts'
import { indexLibrary } from '../../library/search/library-index.ts'
import { readSelection } from '../../library/selection/selection.ts'
import { readDismissedOverlaps } from '../../library/skills/dismissed.ts'
import { recordReader } from '../../library/skills/records.ts'
import { type Library, loadedSkills } from '../../library/skills/scan.ts'
import { readSkillFile, type Skill } from '../../library/skills/skill.ts'
import { isUnused } from '../../library/status.ts'
import type { Desk } from '../../store/desk.ts'
import { unlessMissing } from '../../store/files.ts'
import { overlappingPairs } from '../../text/ranking/overlap.ts'
import { estimateTokens } from '../../text/tokens.ts'

/** An injected skill costs tokens on every request, so its limit is lower. Other skills cost tokens only when loaded. */
const COSTLY_TOKENS = { injected: 2000, loaded: 8000 }

export type LibraryFinding =
  | { kind: 'suspect'; skill: Skill; suspicion: Suspicion }
  | { kind: 'broken'; skill: Skill }
  | { kind: 'overlapping'; skill: Skill; other: Skill; similarity: number }
  | { kind: 'costly'; skill: Skill; tokens: number; injected: boolean }
  | { kind: 'unused'; skill: Skill; lastUsedAt: string | undefined }

/** Finds suspect, broken, overlapping, costly and unused skills, in that order. Changes nothing. */
export async function reviewLibrary(desk: Desk, library: Library, signal?: AbortSignal): Promise<LibraryFinding[]> {
  const skills = loadedSkills(library)
  const isDismissed = readDismissedOverlaps(desk)
  const pairs = await overlappingPairs(await indexLibrary(desk, skills, { signal }), signal)
  const costly = (await collectInSlices(findCostly(desk, skills), signal)).flat().sort((a, b) => b.tokens - a.tokens)
  const suspects = await findSuspectSkills(desk, skills)
  return [
    ...skills.flatMap((skill) =>
      suspects.has(skill.path) ? { kind: 'suspect' as const, skill, suspicion: suspects.get(skill.path)! } : [],
    ),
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
  for (const skill of skills) {
    const record = recordOf(skill.path)
    const used = usage.get(record.id)
    yield isUnused(skill, record, used) ? [{ kind: 'unused', skill, lastUsedAt: used?.last.at }] : []
  }
}
