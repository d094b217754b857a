// What a person's message shows by its wording alone.

/** A message made only of these words teaches nothing. Any other word, in any language, counts as more than thanks. */
const PLEASANTRIES =
  /\b(?:thanks?|thx|ty|cheers|you|so|very|much|many|a lot|ok(?:ay)?|great|good ?(?:night|morning)|good|nice|perfect|cool|awesome|excellent|looks|lgtm|job|work(?:s|ed)?|well done|that(?:['’]?s)?|it|all|got|(?:good)?bye|see you(?: later| tomorrow)?|hello|hi|(?:ha)+|lol|merci|danke|gracias|obrigad[oa])\b|спасибо|ありがとう(?:ございます)?|감사합니다|谢谢你?|多谢|非常感谢|感谢|辛苦了?|好的?|很好|不错|太棒了|收到|没问题|再见|晚安|你好|哈哈+|[^\p{L}\p{N}]/giu
/** Before the agent has done anything, only its wording tells a standing rule from chat. */
const ASKS_TO_REMEMBER =
  /\b(?:remember|from now on|going forward|next time|in (?:the )?future|keep in mind|as a skill|recuerda|a partir de ahora|désormais|retiens|merk dir|ab jetzt)\b|(?:^|[.!:,] )(?:always|never) |\bwe (?:always|never|only)\b|记住|记一下|记下|以后|今后|下次|从现在[起开]|[存成为]技能|覚えて|今後|запомни/i

/** It only ranks past follow-ups, since a correction need not have any of these words. */
const OBJECTS =
  /^(?:no|nope|not|wait|stop|actually|hmm+|nein|non)\b|\b(?:wrong|incorrect|don[’']?t|do not|never|always|instead|must|have to|should(?:n[’']t)?|revert|undo|forgot|told you|still|we (?:use|only))\b|不对|不是|不要|不能|不用|不行|错|应该|必须|还是|别|違う|неправильно/i

export function isOnlyThanks({ request }: { request: string }): boolean {
  return request.length < 200 && request.replace(PLEASANTRIES, '') === ''
}

export function isQuestion({ request }: { request: string }): boolean {
  return /[?？]\s*$/.test(request)
}

export function soundsLikeCorrection({ request }: { request: string }): boolean {
  return OBJECTS.test(request)
}

export function asksToRemember({ request }: { request: string }): boolean {
  return ASKS_TO_REMEMBER.test(request)
}
