// Takes out of a run what would tell the grader whether it had the skill, and leaves all of its work in.
import { commandOf } from '../../../library/sessions/tool-calls.ts'
import type { Step, Turn } from '../../../library/sessions/turn.ts'

const SKILL_COPY = /\.\.[\\/]skills[\\/][^\\/\s"']+[\\/]?/g
const ONLY_READS = /^(?:cat|head|tail|ls|sed -n) [^;&|>\n]*$/
const FOLLOWING = String.raw`(?:following|using|per|according to|I (?:have )?(?:followed|used|loaded))\s+`
const QUOTE = '[`*"“”]*'

/**
 * The agent's word on one of the run's skills, as in "Following the release-notes skill," or "I used the skill `pdf`". An answer may
 * also be about skills, so a phrase without such a name must say that the agent followed one.
 */
function mentionOf(names: string[]): RegExp {
  const name = `${QUOTE}(?:${names.map((each) => each.replace(/[^a-z\d]+/gi, '[- ]')).join('|') || '(?!)'})${QUOTE}`
  const english = [
    String.raw`(?:${FOLLOWING}|(?:with|as)\s+)?(?:the|your|this)\s+(?:${name}\s+skill\b|skill\s+${name}(?![\w-]))(?:\s+(?:says|instructs))?`,
    String.raw`${FOLLOWING}(?:the|your|this)\s+(?:loaded\s+)?skill\b(?:['’]s (?:instructions|steps))?`,
    String.raw`(?:as\s+)?(?:the|your|this)\s+skill\s+(?:says|instructs)`,
  ]
  const chinese = String.raw`(?:按照?|根据|使用了?)\s*(?:${name}|该|这个)?\s*技能[，,]?`
  return new RegExp(String.raw`\b(?:${english.join('|')}),?\s*|${chinese}`, 'gi')
}

/** `names` are those of the skills that the run had. */
export function withoutSide(turn: Turn, names: string[]): Turn {
  const readsSkill = (step: Step): boolean => {
    const isOnCopy = JSON.stringify(step.arguments).search(SKILL_COPY) >= 0
    return step.tool === 'skill' || (isOnCopy && ONLY_READS.test(commandOf(step) ?? 'cat '))
  }
  const steps = turn.steps.filter((step) => !readsSkill(step)).map((step) => ({ ...step, remark: undefined }))
  const withoutFolder = (_key: string, item: unknown): unknown => (typeof item === 'string' ? item.replace(SKILL_COPY, '') : item)
  const answer = turn.answer.replace(SKILL_COPY, '').replace(mentionOf(names), '')
  return { ...turn, answer, steps: JSON.parse(JSON.stringify(steps), withoutFolder) as Step[] }
}
