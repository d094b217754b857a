import { basename, join } from 'node:path'
import { t } from '../../base/messages.ts'
import type { ResourceContext } from '../../library/references/references.ts'
import { SKILL_FILE } from '../../library/skills/locate.ts'
import { findProject } from '../../library/skills/roots.ts'
import { finding, type Finding } from '../../text/front-matter/finding.ts'
import { lineAt, type Span } from '../../text/text-edits.ts'
import { type CheckedSkill, checkSkill } from './check-skill.ts'
import type { SkillLocation } from './location.ts'

/** Runs every check that does not depend on other skills. */
export function checkAtLocation(source: string | Uint8Array, location: SkillLocation, around: ResourceContext): CheckedSkill {
  const skill = checkSkill(source, { folderName: location.folderName, ...around })
  const misplaced = layoutFault(location, skill.text)
  // A candidate gets its folder, from its name, only when it is accepted.
  const findings = skill.findings.filter(({ code }) => code !== 'name.folder-mismatch' || location.candidateId === undefined)
  return {
    ...skill,
    errors: [...misplaced, ...skill.errors],
    findings: [...misplaced, ...findings, ...ignoredRoot(location, skill.text)],
  }
}

export function firstLine(text: string): Span {
  return lineAt(text, 0)
}

function layoutFault({ path, root, layout, folderName = '' }: SkillLocation, text: string): Finding[] {
  if (layout === 'too-deep') {
    const message = t(
      'DSH will not load this skill: it looks only one folder deep. Move the folder to {0}.',
      join(root!.path, folderName),
    )
    return [finding('file.too-deep', firstLine(text), message)]
  }
  if (layout !== 'wrong-name') return []
  const message =
    basename(path) === SKILL_FILE
      ? t('DSH will not load this skill: it skips the folder .system. Rename the folder.')
      : t('DSH will not load this skill: it reads only <name>/SKILL.md and <name>.md, in exactly that spelling. Rename the file.')
  return [finding('file.wrong-name', firstLine(text), message)]
}

function ignoredRoot({ root }: SkillLocation, text: string): Finding[] {
  const project = root?.project === undefined ? undefined : findProject(root.project)
  if (project === root?.project) return []
  const message = t('DSH reads project skills only at the top of the repository, {0}. Move the skill to a root there.', project!)
  return [finding('root.ignored', firstLine(text), message)]
}
