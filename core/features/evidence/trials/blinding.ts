// Takes out of a run what would tell the grader whether it had the skill, and leaves all of its work in.
import { commandOf } from '../../../library/sessions/tool-calls.ts'
import type { Step, Turn } from '../../../library/sessions/turn.ts'

const SKILL_COPY = /\.\.[\\/]skills[\\/][^\\/\s"']+[\\/]?/g
const ONLY_READS = /^(?:cat|head|tail|ls|sed -n) [^;&|>\n]*$/
/** The agent's word on a skill, as in "Following the release-notes skill," or "I used the skill `pdf`". */
const MENTION =
  /(?:\b(?:following|using|per|with|according to|as|I (?:have )?(?:followed|used|loaded))\s+)?\b(?:the|your|this|a)\s+(?:[`*"“]*[\w-]+[`*"”]*\s+)?skill\b(?:\s+`[\w-]+`)?(?:\s+(?:says|instructs))?,?\s*|(?:按照?|根据|使用了?)\s*`?[\w-]*`?\s*技能[，,]?/gi

export function withoutSide(turn: Turn): Turn {
  const readsSkill = (step: Step): boolean => {
    const isOnCopy = JSON.stringify(step.arguments).search(SKILL_COPY) >= 0
    return step.tool === 'skill' || (isOnCopy && ONLY_READS.test(commandOf(step) ?? 'cat '))
  }
  const steps = turn.steps.filter((step) => !readsSkill(step)).map((step) => ({ ...step, remark: undefined }))
  const withoutFolder = (_key: string, item: unknown): unknown => (typeof item === 'string' ? item.replace(SKILL_COPY, '') : item)
  const answer = turn.answer.replace(SKILL_COPY, '').replace(MENTION, '')
  return { ...turn, answer, steps: JSON.parse(JSON.stringify(steps), withoutFolder) as Step[] }
}
