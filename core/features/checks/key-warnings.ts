import { isRecord } from '../../base/is-record.ts'
import { t } from '../../base/messages.ts'
import { replaceValue } from '../../text/front-matter/entry-edits.ts'
import { excerpt, finding, type Finding, replacing } from '../../text/front-matter/finding.ts'
import { readFlag } from '../../text/front-matter/flags.ts'
import { intendedKey } from '../../text/front-matter/keys.ts'
import { isSkillName } from '../../text/front-matter/skill-name.ts'
import type { YamlBlock } from '../../text/front-matter/yaml-block.ts'
import { writeScalar } from '../../text/front-matter/yaml-scalars.ts'
import { readInputs } from '../../text/recipes/inputs.ts'

const FLAG_DEFAULTS: Record<string, boolean> = { 'disable-model-invocation': false, 'user-invocable': true }

/** Warns about keys that were meant for DSH but that DSH ignores. Other agents' keys are not reported. */
export function keyWarnings(yaml: YamlBlock, data: Record<string, unknown>): Finding[] {
  const findings = Object.keys(data).flatMap((key) => nearMiss(yaml, data, key) ?? [])
  const { whenToUse, metadata } = data
  if (whenToUse != null && typeof whenToUse !== 'string') {
    findings.push(
      finding('key.wrong-type', yaml.locate(['whenToUse']), t('DSH ignores this "whenToUse", because it is not text.')),
    )
  }
  if (metadata != null && !isRecord(metadata)) {
    const message = t('DSH ignores this "metadata", because it is not a map of keys and values.')
    findings.push(finding('key.wrong-type', yaml.locate(['metadata']), message))
  }
  for (const { path, message } of readInputs(isRecord(metadata) ? metadata : undefined).faults) {
    findings.push(finding('inputs.invalid', yaml.locate(['metadata', 'inputs', ...path]), message))
  }
  return findings
}

function nearMiss(yaml: YamlBlock, data: Record<string, unknown>, key: string): Finding | undefined {
  const intended = intendedKey(key)
  if (!intended) return undefined
  // A flag that asks for what DSH does anyway has lost nothing.
  if (intended in FLAG_DEFAULTS && readFlag(data[key]) === FLAG_DEFAULTS[intended]) return undefined
  const isTaken = Object.hasOwn(data, intended)
  // A missing name or description is already an error. If the real key is present, the similar key is not a typo.
  const pair = intended === 'name' || intended === 'description' ? undefined : yaml.entry(key)
  if (!pair) return undefined
  const choices = isTaken ? undefined : [replacing(t('Change to "{0}"', intended), pair.key, intended)]
  const message = t('DSH ignores the key "{0}". The one that it reads is "{1}".', excerpt(key), intended)
  return finding('key.near-miss', pair.key, message, { choices })
}

export function folderMismatch(yaml: YamlBlock, name: string, folderName: string): Finding | undefined {
  const pair = name === folderName ? undefined : yaml.entry('name')
  if (!pair) return undefined
  const choices = isSkillName(folderName)
    ? [{ title: t('Name it "{0}"', folderName), edits: [replaceValue(yaml, pair, writeScalar(folderName))] }]
    : undefined
  const message = t(
    'DSH calls this skill "{0}", although it is stored as "{1}". Make the two the same.',
    excerpt(name),
    excerpt(folderName),
  )
  return finding('name.folder-mismatch', pair.value, message, { choices })
}
