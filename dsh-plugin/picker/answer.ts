import * as z from 'zod/mini'
import { Refusal } from '../../core/base/refusal.ts'
import { toLine } from '../../core/library/activity/activity.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import { maskSecrets } from '../../core/text/secrets/mask.ts'
import { MAX_PICKS } from './question.ts'
import type { ShortlistedSkill } from './shortlist.ts'

const MAX_REASON_CHARS = 300

/** `filePromotion` checks the reason and the confidence of a promotion. */
const Claim = z.object({ id: z.string(), reason: z.optional(z.unknown()), confidence: z.optional(z.unknown()) })
const Reply = z.object({ load: z.nullish(z.array(Claim)), promote: z.nullish(z.array(Claim)) })

export interface Pick {
  skill: Skill
  reason: string
}

export interface Answer {
  picks: Pick[]
  claims: z.infer<typeof Claim>[]
}

/** Refuses the whole answer if any part is invalid, because a model that broke one rule cannot be trusted on the rest. */
export function readAnswer(text: string, offered: ReadonlyMap<string, ShortlistedSkill>): Answer {
  const reply = Reply.safeParse(jsonIn(text)).data
  if (!reply || (!reply.load && !reply.promote)) throw new Refusal('invalid', 'The answer was not the JSON that was asked for.')
  const load = reply.load ?? []
  if (load.length > MAX_PICKS) throw new Refusal('invalid', `The answer chose ${load.length} skills; the limit is ${MAX_PICKS}.`)
  const picks = load.map(({ id, reason }): Pick => {
    const offer = offered.get(id)
    if (!offer?.isLoadable) throw new Refusal('invalid', 'The answer chose a skill that was not offered for loading.')
    if (typeof reason !== 'string' || !reason.trim())
      throw new Refusal('invalid', `The answer gave no reason for ${offer.skill.name}.`)
    return { skill: offer.skill, reason: toLine(maskSecrets(reason), MAX_REASON_CHARS) }
  })
  return {
    picks: picks.filter(({ skill }, index) => picks.findIndex((pick) => pick.skill.name === skill.name) === index),
    claims: (reply.promote ?? []).slice(0, MAX_PICKS),
  }
}

/** Models put their reasoning, a sentence or a code fence around the object. */
function jsonIn(reply: string): unknown {
  const text = reply.split('</think>').at(-1) ?? ''
  try {
    return JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1))
  } catch {
    return undefined // Reported by the caller, like any other wrong shape.
  }
}
