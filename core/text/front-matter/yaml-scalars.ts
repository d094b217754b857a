import { writeYaml } from './front-matter.ts'
import { readPlainYaml } from './plain-yaml.ts'
import { isSkillName } from './skill-name.ts'

/** One line of YAML that reads back as `value`, quoted only where it has to be. */
export function writeScalar(value: string | number | boolean): string {
  // Most values that are written are names, for which the writer of the `yaml` package is a long way round.
  if (typeof value === 'string' && isSkillName(value) && readPlainYaml(`a: ${value}\n`)?.a === value) return value
  const written = writeYaml(value).slice(0, -1)
  return typeof value !== 'string' || (written === value && !/[\n\r]/.test(value)) ? written : JSON.stringify(value)
}

/** Puts quotes around source text, choosing the kind that needs no escapes. Line breaks fold as they did without quotes. */
export function quote(source: string): string {
  if (!/["\\]/.test(source)) return `"${source}"`
  return `'${source.replaceAll("'", "''")}'`
}
