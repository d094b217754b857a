import { applyEdits, type Edit, touches } from '../text-edits.ts'
import { readSkillSource } from './skill-source.ts'

/** One fault can hide another: a fence hides the YAML, and the YAML hides the name. */
const MAX_ROUNDS = 12

/** Applies each error's `fix`. A skill that DSH already loads is returned unchanged. */
export function repairSkill(text: string, folderName?: string): string {
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const { errors } = readSkillSource(text, folderName)
    // Until the fences are right, what looks like YAML may be the body.
    const fence = errors.find(({ code }) => code.startsWith('fence.'))
    const edits: Edit[] = []
    for (const { fix } of fence ? [errors.find((error) => error.code.startsWith('fence.') && error.fix) ?? fence] : errors) {
      if (fix && !fix.edits.some((edit) => edits.some((taken) => touches(edit, taken)))) edits.push(...fix.edits)
    }
    if (edits.length === 0) break
    text = applyEdits(text, edits)
  }
  return text
}
