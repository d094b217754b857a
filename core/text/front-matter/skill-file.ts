import { isRecord } from '../../base/is-record.ts'
import type { Finding } from './finding.ts'
import { readFlag } from './flags.ts'
import { looseEntries } from './loose-entries.ts'
import { readSkillSource, type SkillSource } from './skill-source.ts'

export interface SkillFields {
  name: string
  description: string
  whenToUse?: string
  metadata?: Record<string, unknown>
  modelInvocable: boolean
  userInvocable: boolean
}

export type ParsedSkill =
  { loads: true; fields: SkillFields; body: string } | { loads: false; error: Finding; name?: string; description?: string }

/** Whether DSH loads a skill file, and the fields that it reads. Pass the file's bytes if you have them. Never throws. */
export function parseSkill(source: string | Uint8Array): ParsedSkill {
  const skill = readSkillSource(source)
  const [error] = skill.errors
  if (error) return { loads: false, error, name: readLoosely(skill, 'name'), description: readLoosely(skill, 'description') }
  const data = skill.data!
  const fields: SkillFields = {
    name: data.name as string,
    description: data.description as string,
    modelInvocable: readFlag(data['disable-model-invocation']) !== true,
    userInvocable: readFlag(data['user-invocable']) !== false,
  }
  if (typeof data.whenToUse === 'string' && data.whenToUse !== '') fields.whenToUse = data.whenToUse
  if (isRecord(data.metadata) && !(skill.yaml!.source.includes('&') && isCircular(data.metadata))) fields.metadata = data.metadata
  return { loads: true, fields, body: skill.text.slice(skill.bodyStart).trim() }
}

/** The skill's name, if it is readable. This also works for a skill that DSH does not load. */
export function nameIn(parsed: ParsedSkill): string | undefined {
  return parsed.loads ? parsed.fields.name : parsed.name
}

function readLoosely({ text, yaml, data }: SkillSource, key: string): string | undefined {
  if (data) return typeof data[key] === 'string' && data[key] !== '' ? data[key] : undefined
  const entry = yaml && looseEntries(text, yaml.span).find((each) => each.key === key && each.column === 0)
  return (entry && yaml.textOf(entry.value).replace(/^[|>][-+]?\s+|^["']|["']$/g, '')) || undefined
}

/** An alias can make a value contain itself, which no caller could store or send. */
function isCircular(value: unknown): boolean {
  try {
    JSON.stringify(value)
    return false
  } catch {
    return true
  }
}
