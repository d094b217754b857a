import { writeYaml } from './front-matter.ts'
import { readPlainYaml } from './plain-yaml.ts'
import { isSkillName } from './skill-name.ts'

/** One line of YAML that reads back as `value`, quoted only if necessary. */
export function writeScalar(value: string | number | boolean): string {
  // Most values are names, and for names this test is faster than the `yaml` package's writer.
  if (typeof value === 'string' && isSkillName(value) && readPlainYaml(`a: ${value}\n`)?.a === value) return value
  const written = writeYaml(value).slice(0, -1)
  return typeof value !== 'string' || (written === value && !/[\n\r]/.test(value)) ? written : JSON.stringify(value)
}

/** Puts quotes around source text, choosing the kind that needs no escapes. Line breaks fold as they did without quotes. */
export function quote(source: string): string {
  if (!/["\\]/.test(source)) return `"${source}"`
  return `'${source.replaceAll("'", "''")}'`
}
