import { t } from '../../base/messages.ts'
import type { FindHolder } from '../../library/changes/holders.ts'
import { describeFileDiff, isScript } from '../../library/file-diffs.ts'
import { SKILL_FILE } from '../../library/skills/locate.ts'
import type { Desk } from '../../store/desk.ts'
import { findCautions, findRefusals } from './accept-checks.ts'
import type { AcceptPlan } from './plan.ts'
import { findRisks } from './risks.ts'

/** Something to know before accepting. An error stops the accept, and a warning does not. */
export interface Note {
  severity: 'error' | 'warning'
  message: string
  file?: string
  /** Zero-based. */
  line?: number | undefined
}

/** Lists the reasons why Accept would refuse, followed by the cautions and risks. */
export function notesOn(desk: Desk, plan: AcceptPlan, findHolder: FindHolder): Note[] {
  return [
    ...Array.from(findRefusals(desk, plan, findHolder), ({ message }): Note => ({ severity: 'error', message })),
    ...findCautions(plan).map(({ message }): Note => ({ severity: 'warning', message })),
    ...findRisks(desk, plan).map(({ message, file, line }): Note => ({ severity: 'warning', message, file, line })),
  ]
}

export interface ChangedFile {
  /** Which of the candidate's skills it belongs to. */
  skillIndex: number
  path: string
  /** The path, with the skill's name before it if the candidate has several skills. */
  name: string
  /** What happens to the file. */
  facts: string[]
  isScript: boolean
}

/** Every file that Accept would change. The list is empty if only SKILL.md changes. */
export function listChangedFiles(desk: Desk, { skills }: AcceptPlan): ChangedFile[] {
  if (skills.every(({ fileDiffs }) => fileDiffs.length === 0)) return []
  return skills.flatMap(({ name, text, today, fileDiffs }, skillIndex) => {
    const own = today?.text === text ? [] : [{ path: SKILL_FILE, facts: [today ? t('changed') : t('added')], isScript: false }]
    const others = fileDiffs.map((diff) => ({
      path: diff.path,
      facts: describeFileDiff(desk, diff),
      isScript: isScript(desk, diff),
    }))
    return [...own, ...others].map((file) => ({
      ...file,
      skillIndex,
      name: skills.length > 1 ? `${name}/${file.path}` : file.path,
    }))
  })
}
