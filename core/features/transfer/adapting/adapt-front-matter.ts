import { Refusal } from '../../../base/refusal.ts'
import { hasHooks, manualOnlySetting } from '../../../library/references/other-agents.ts'
import type { Adaptation } from '../../../library/skills/imported.ts'
import { SKILL_FILE } from '../../../library/skills/locate.ts'
import { quoteCutValues } from '../../../text/front-matter/cut-values.ts'
import { setField } from '../../../text/front-matter/edit-front-matter.ts'
import { repairSkill } from '../../../text/front-matter/repair.ts'
import { parseSkill } from '../../../text/front-matter/skill-file.ts'
import { readSkillSource } from '../../../text/front-matter/skill-source.ts'
import { applyEdits, lineAt, smallestEdit } from '../../../text/text-edits.ts'
import { keyWarnings } from '../../checks/index.ts'
import type { SourceSkill } from '../finding/find-skills.ts'

const MAX_QUOTED = 200

/** Makes DSH read the front matter as the author meant it, under the name that the skill is to have. */
export function adaptFrontMatter(
  skill: SourceSkill,
  name: string,
  codexSettings: string | undefined,
): { text: string; adaptations: Adaptation[]; error?: string | undefined } {
  const written = skill.text.toString()
  let text = quoteCutValues(skill.error ? repairSkill(written, skill.name) : written, { sparesComments: true })
  const adaptations = text === written ? [] : [describeRepair(written, text)]
  const { yaml, data, errors } = readSkillSource(text)
  if (!data || errors.length > 0) return { text, adaptations, error: errors[0]?.message }

  // Other agents read `when_to_use` and `disable_model_invocation`.
  const misspelt = keyWarnings(yaml!, data).flatMap(({ code, choices }) =>
    code === 'key.near-miss' ? (choices?.[0]?.edits ?? []) : [],
  )
  const respelt = applyEdits(text, misspelt)
  if (misspelt.length > 0 && parseSkill(respelt).loads) {
    for (const { start, end, text: after } of misspelt)
      adaptations.push({ kind: 'key', file: SKILL_FILE, before: text.slice(start, end), after, lines: [lineOf(text, start)] })
    text = respelt
  }

  const set = (kind: Adaptation['kind'], key: string, value: unknown, before: string, after: string): void => {
    try {
      text = setField(text, key, value)
      adaptations.push({
        kind,
        file: SKILL_FILE,
        before,
        after,
        lines: [text.split('\n').findIndex((line) => line.trimStart().startsWith(key))].filter((line) => line >= 0),
      })
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      adaptations.push({ kind: 'untranslated', file: SKILL_FILE, before, after: '', lines: [] })
    }
  }
  if (data.name !== name) set('name', 'name', name, skill.name, name)
  const description = String(data.description)
  if (skill.writtenName !== name && !isFindable(skill.writtenName, `${name} ${description}`))
    set('old-name', 'description', `${skill.writtenName}: ${description}`, '', `${skill.writtenName}:`)
  const manualOnly = manualOnlySetting(misspelt.length > 0 ? readSkillSource(text).data! : data, codexSettings)
  if (manualOnly) set('manual-only', 'disable-model-invocation', true, manualOnly, 'disable-model-invocation: true')
  if (hasHooks(data)) adaptations.push({ kind: 'untranslated', file: SKILL_FILE, before: 'hooks', after: '', lines: [] })
  return { text, adaptations }
}

/** Whether each word of the old name is still in what a search and the model's catalog see. */
function isFindable(oldName: string, shown: string): boolean {
  const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '')
  return oldName.split(/[^\p{L}\p{N}]+/u).every((word) => lettersOf(shown).includes(lettersOf(word)))
}

function lineOf(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length - 1
}

/** Quotes the lines that differ. */
function describeRepair(written: string, repaired: string): Adaptation {
  const { start, end, text } = smallestEdit(written, repaired)
  const quote = (whole: string, until: number): string => {
    const lines = whole.slice(lineAt(whole, start).start, lineAt(whole, until).end).replace(/\s+/g, ' ').trim()
    return lines.length > MAX_QUOTED ? `${lines.slice(0, MAX_QUOTED).toWellFormed()}…` : lines
  }
  return {
    kind: 'repair',
    file: SKILL_FILE,
    before: quote(written, end),
    after: quote(repaired, start + text.length),
    lines: [lineOf(repaired, start)],
  }
}
