import { t } from '../../base/messages.ts'
import { Disk } from '../../library/references/disk.ts'
import { cutValues } from '../../text/front-matter/cut-values.ts'
import { finding, type Finding } from '../../text/front-matter/finding.ts'
import { isSkillName } from '../../text/front-matter/skill-name.ts'
import { readSkillSource, type SkillSource } from '../../text/front-matter/skill-source.ts'
import { Markdown } from '../../text/markdown.ts'
import { findSecrets } from '../../text/secrets/find.ts'
import { agentKeyWarnings, agentTextWarnings } from './agent-warnings.ts'
import { descriptionWarnings } from './description.ts'
import { folderMismatch, keyWarnings } from './key-warnings.ts'
import { withoutRepeats } from './repeats.ts'
import { resourceWarnings } from './resource-warnings.ts'
import { invisibleWarnings, machinePathWarnings, secretWarnings, withoutSecrets } from './text-warnings.ts'

export interface CheckOptions {
  /** The name that the skill's folder, or a flat skill's file, gives it. */
  folderName?: string | undefined
  /** Where relative paths start. Without any, resources are not checked. */
  resourceFolders?: readonly string[]
  disk?: Disk
}

export interface CheckedSkill extends SkillSource {
  /** Undefined if the name is missing or invalid. */
  name: string | undefined
  /** The errors, then the warnings and hints. */
  findings: Finding[]
}

/** More findings of one kind in one file would tell the person nothing new. */
const MAX_FINDINGS_OF_A_KIND = 200

/** Checks a skill's text and the files beside it. `checkAtLocation` adds the checks that depend on the skill's location. */
export function checkSkill(source: string | Uint8Array, options: CheckOptions = {}): CheckedSkill {
  const { folderName, resourceFolders = [], disk = new Disk() } = options
  const skill = readSkillSource(source, folderName)
  const { text, yaml, data, errors } = skill
  const name = typeof data?.name === 'string' && isSkillName(data.name) ? data.name : undefined
  if (errors[0]?.code.startsWith('file.')) return { ...skill, name, findings: errors }

  const [markdown, around] = [new Markdown(text, skill.bodyStart), { disk, resourceFolders }]
  const secrets = findSecrets(text)
  const kinds = [secretWarnings(text, secrets), invisibleWarnings(text), machinePathWarnings(text)]
  if (yaml && data) {
    const mismatch = name && folderName !== undefined ? folderMismatch(yaml, name, folderName) : undefined
    // A description that YAML reads entirely as a comment is already reported as an error.
    const cuts = cutValues(text, yaml).filter((cut) => !errors.some(({ start }) => start === cut.start))
    kinds.push(
      cuts,
      descriptionWarnings(yaml, data),
      keyWarnings(yaml, data),
      mismatch ? [mismatch] : [],
      agentKeyWarnings(yaml, data, around),
    )
  }
  const foreign = agentTextWarnings(markdown, data?.description, [name ?? '', folderName ?? ''], around)
  // A path that starts with another agent's variable has one fault, even if its file is missing too.
  const foreignEnds = new Set(foreign.map(({ end }) => end))
  kinds.push(
    foreign,
    resourceFolders.length > 0 ? resourceWarnings(markdown, around).filter(({ end }) => !foreignEnds.has(end)) : [],
  )
  const warnings = kinds
    .map(withoutRepeats)
    .flatMap(firstFindings)
    .sort((a, b) => a.start - b.start)
  const findings = [...errors, ...warnings].map((each) => withoutSecrets(text, each, secrets))
  return { ...skill, name, findings }
}

function firstFindings(findings: Finding[]): Finding[] {
  const next = findings[MAX_FINDINGS_OF_A_KIND]
  if (!next) return findings
  const message = t('{0} more findings like the ones above are not shown.', findings.length - MAX_FINDINGS_OF_A_KIND)
  return [...findings.slice(0, MAX_FINDINGS_OF_A_KIND), finding('check.incomplete', next, message)]
}

/** Errors cannot be switched off. */
export function withoutIgnored(findings: Finding[], ignored: readonly string[]): Finding[] {
  return findings.filter(({ code, severity }) => severity === 'error' || !ignored.includes(code))
}
