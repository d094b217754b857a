import { isUtf8 } from 'node:buffer'
import { visit } from 'yaml'
import { isRecord } from '../../base/is-record.ts'
import { MAX_FRONT_MATTER_BYTES, MAX_SKILL_BYTES, MAX_YAML_ALIASES } from '../../base/limits.ts'
import { t } from '../../base/messages.ts'
import { lineAt, spanAt } from '../text-edits.ts'
import { doubledOpening, splitForgivingly } from './fence-faults.ts'
import { finding, type Finding, replacing } from './finding.ts'
import { flagFaults } from './flags.ts'
import { type Split, splitStrictly } from './front-matter.ts'
import { descriptionFault, nameFault } from './required-fields.ts'
import { MAX_YAML_DEPTH, YamlBlock } from './yaml-block.ts'
import { yamlFaults } from './yaml-faults.ts'

/** A skill file, read as far as it can be. DSH loads it exactly when there are no errors. */
export interface SkillSource {
  /** With the byte-order mark, if the file has one. Empty for a file past the size limit. */
  text: string
  errors: Finding[]
  yaml?: YamlBlock
  /** The front matter, if it is a readable map. */
  data?: Record<string, unknown>
  bodyStart: number
}

/** DSH treats a file as binary if this many first bytes contain a NUL. */
const BINARY_SAMPLE_BYTES = 8192

/** `folderName` is the name of the skill's folder or flat file. Fixes for the name use it. */
export function readSkillSource(source: string | Uint8Array, folderName?: string): SkillSource {
  if (Buffer.byteLength(source) > MAX_SKILL_BYTES) return { text: '', errors: [tooLarge()], bodyStart: 0 }
  const text = typeof source === 'string' ? source : Buffer.from(source.buffer, source.byteOffset, source.length).toString()
  const notText = (typeof source === 'string' ? undefined : encodingFault(source, text)) ?? binaryFault(text)
  if (notText) return { text, errors: [notText], bodyStart: 0 }

  const doubled = doubledOpening(text)
  if (doubled) return { text, errors: [doubled], bodyStart: 0 }

  const strict = splitStrictly(text)
  const asDsh = strict && readFrontMatter(text, strict, folderName)
  if (asDsh?.data) return asDsh
  // With a slightly wrong fence, DSH reads the body as YAML. So a YAML error may really be a fence error.
  const { split, faults } = splitForgivingly(text, folderName)
  if (asDsh && (faults.length === 0 || (!asDsh.yaml && faults[0]!.code === 'fence.unclosed'))) return asDsh
  const asMeant = split && readFrontMatter(text, split, folderName)
  return { text, bodyStart: 0, ...asMeant, errors: [...faults, ...(asMeant?.errors ?? [])] }
}

export function tooLarge(): Finding {
  const message = t(
    'This file is over the limit of {0} MB for a skill, so Skill Desk does not read it. Move the bulk into files beside it.',
    MAX_SKILL_BYTES / 2 ** 20,
  )
  return finding('limit.file-size', spanAt(0), message)
}

function encodingFault(bytes: Uint8Array, text: string): Finding | undefined {
  if (isUtf8(bytes)) return undefined
  const message = t(
    'DSH will not load this skill: the file is not UTF-8. It may have been saved as UTF-16, GBK or ANSI. Save it as UTF-8.',
  )
  return finding('file.not-utf8', spanAt(Math.max(0, text.indexOf('\ufffd')), Math.min(1, text.length)), message)
}

function binaryFault(text: string): Finding | undefined {
  const index = text.slice(0, BINARY_SAMPLE_BYTES).indexOf('\0')
  if (index < 0 || Buffer.byteLength(text.slice(0, index)) >= BINARY_SAMPLE_BYTES) return undefined
  const message = t(
    'DSH will not load this skill: a NUL character makes it take the file for binary. Remove it or, if the file is UTF-16, save it as UTF-8.',
  )
  const isLone = text.indexOf('\0', index + 1) < 0
  return finding(
    'file.binary',
    spanAt(index, 1),
    message,
    isLone ? { fix: replacing(t('Remove it'), spanAt(index, 1), '') } : undefined,
  )
}

function readFrontMatter(text: string, { start, end, bodyStart }: Split, folderName: string | undefined): SkillSource {
  const bytes = Buffer.from(text.slice(start, end))
  if (bytes.length > MAX_FRONT_MATTER_BYTES) {
    const message = t(
      'The front matter is over the limit of {0} KB, so Skill Desk does not read it. Move the bulk into the body.',
      MAX_FRONT_MATTER_BYTES / 1024,
    )
    return { text, bodyStart, errors: [finding('limit.front-matter', lineAt(text, 0), message)] }
  }
  // A copy, because a name sliced from the text would keep the whole file in memory.
  const yaml = new YamlBlock(bytes.toString(), start)
  const pastLimit = yamlLimitFault(text, yaml)
  if (pastLimit) return { text, bodyStart, errors: [pastLimit] }
  const data = yaml.data === null && !/^[ \t]*[^\s#]/m.test(yaml.source) ? {} : yaml.data
  if (!isRecord(data)) return { text, bodyStart, yaml, errors: yamlFaults(text, yaml) }
  const errors = [
    nameFault(text, yaml, data.name, folderName),
    descriptionFault(text, yaml, data.description),
    ...flagFaults(yaml, data),
  ]
  return { text, bodyStart, yaml, data, errors: errors.filter((error) => error !== undefined) }
}

function yamlLimitFault(text: string, yaml: YamlBlock): Finding | undefined {
  if (yaml.errors[0]?.code === 'TOO_DEEP') {
    const message = t('The front matter is over the limit of {0} levels of nesting. Flatten it.', MAX_YAML_DEPTH)
    return finding('limit.front-matter', lineAt(text, 0), message)
  }
  if (!hasTooManyAliases(yaml)) return undefined
  const message = t('The front matter is over the limit of {0} YAML aliases. Write the values out.', MAX_YAML_ALIASES)
  return finding('limit.aliases', lineAt(text, 0), message)
}

function hasTooManyAliases(yaml: YamlBlock): boolean {
  if (yaml.errors.length > 0) return yaml.errors[0]!.code === 'TOO_MANY_ALIASES'
  if (!yaml.source.includes('&') || yaml.source.split('*').length <= MAX_YAML_ALIASES) return false
  let count = 0
  visit(yaml.document, { Alias: () => void count++ })
  return count > MAX_YAML_ALIASES
}
