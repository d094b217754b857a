import { t } from '../../base/messages.ts'
import { messageOf, Refusal } from '../../base/refusal.ts'
import { readSkillFile } from '../../library/skills/skill.ts'
import { finding, type Finding } from '../../text/front-matter/finding.ts'
import { tooLarge } from '../../text/front-matter/skill-source.ts'
import { spanAt } from '../../text/text-edits.ts'

/** Returns a skill file's bytes, or a finding that says why they cannot be read. */
export function readOrExplain(path: string): Buffer | Finding {
  try {
    return readSkillFile(path)
  } catch (error) {
    if (error instanceof Refusal && error.code === 'limit') return tooLarge()
    const message = t('DSH cannot read this file either, and then loads no skill from any root. {0}', messageOf(error))
    return finding('file.unreadable', spanAt(0), message)
  }
}
