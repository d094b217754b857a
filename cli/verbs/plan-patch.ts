import { dirname } from 'node:path'
import type { AcceptPlan } from '../../core/features/review/index.ts'
import { retiresSources } from '../../core/library/candidate.ts'
import type { Desk } from '../../core/store/desk.ts'
import { unifiedDiff } from '../../core/text/merging/unified-diff.ts'
import { patchOfFiles } from './file-patch.ts'

/** All that accepting would change, as one unified diff. */
export function diffOf(desk: Desk, { candidate, skills, sources }: AcceptPlan): string {
  const written = skills.flatMap((skill) => [
    unifiedDiff(skill.today && { label: skill.today.path, text: skill.today.text }, { label: skill.path, text: skill.text }),
    patchOfFiles(desk, skill.fileDiffs, dirname(skill.today?.path ?? ''), dirname(skill.path)),
  ])
  const retired = sources.filter(
    ({ skill }) => retiresSources(candidate.kind) && !skills.some(({ path }) => path === skill?.path),
  )
  return [...written, ...retired.map(({ base, text = '' }) => unifiedDiff({ label: base.path, text }, undefined))].join('')
}
