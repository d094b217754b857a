import { createHash } from 'node:crypto'
import { environmentSecrets } from './known-values.ts'
import { MASK, replaceSpans, spansToMask } from './mask.ts'
import { lineAround } from './span.ts'

const NUMBERED_MASK = /\[REDACTED-[\da-f]{4}-\d+\]/g
const TEXTBOOK =
  /^(?:my|test|admin|root|postgres|dev|local|secure|secret|pass(?:word)?|token|key|abc|sk|123(?:45?6?)?|[-_]){1,6}$/i

interface HiddenSkill {
  masked: string
  secrets: Map<string, string>
}

function hide(skill: string, known?: string[]): HiddenSkill {
  const spans = spansToMask([skill], known)[0]!
  // The tag tells two skills' masks apart. It comes from the masked text, so it says nothing of a secret.
  const tag = createHash('sha256')
    .update(replaceSpans(skill, spans, () => MASK))
    .digest('hex')
    .slice(0, 4)
  const secrets = new Map<string, string>()
  const masked = replaceSpans(skill, spans, (secret) => {
    const mask = `[REDACTED-${tag}-${secrets.size + 1}]`
    secrets.set(mask, secret)
    return mask
  })
  return { masked, secrets }
}

/** An existing skill as a model may see it. Each mask is numbered, so that `maskDraft` can put back what it stands for. */
export function maskSkill(skill: string, known?: string[]): string {
  return hide(skill, known).masked
}

/** Groups the lines that have numbered masks by their text without the numbers. Each group keeps its order. */
function numberedLines(masked: string): Map<string, string[]> {
  const lines = new Map<string, string[]>()
  for (const line of masked.split('\n').map((line) => line.trim())) {
    const plain = line.replace(NUMBERED_MASK, MASK)
    if (plain === line) continue
    if (!lines.has(plain)) lines.set(plain, [])
    lines.get(plain)!.push(line)
  }
  return lines
}

/**
 * Masks a candidate that changes `bases`, the texts that were given to `maskSkill`. Secrets that the bases held are kept, and are
 * put back where the model copied a mask. Only new secrets become `MASK`. If `conversation` is given, a textbook password that is
 * not in it counts as the model's own example, and stays.
 */
export function maskDraftedText(candidate: string, bases: string[], known: string[] = [], conversation?: string): string {
  const hidden = bases.map((base) => hide(base, known))
  const secrets = new Map(hidden.flatMap((skill) => [...skill.secrets]))
  const numbered = numberedLines(hidden.map(({ masked }) => masked).join('\n'))
  // The masked texts count too, because a harmless word beside a mask may look like a secret.
  const ownTexts = [...bases, ...hidden.map(({ masked }) => masked)]
  const ownLines = new Set(ownTexts.flatMap((text) => text.split('\n').map((line) => line.trim())))
  const ownSecrets = new Set([...secrets.values()].map((secret) => secret.replaceAll('\r\n', '\n')))

  let lineEnd = -1
  let isOwnLine = false
  // A model may drop a mask's number. The rest of the line then identifies the mask.
  const renumbered = candidate.replace(/[^\n]+/g, (line) => {
    const original = ownLines.has(line.trim()) ? undefined : numbered.get(line.trim())?.shift()
    return original === undefined ? line : line.replace(line.trim(), () => original)
  })
  const masked = replaceSpans(renumbered, spansToMask([renumbered], known)[0]!, (secret, { start, end }) => {
    if (start > lineEnd) {
      const line = lineAround(renumbered, start)
      lineEnd = line.end
      isOwnLine = ownLines.has(renumbered.slice(line.start, line.end).trim())
    }
    const isOwn = end <= lineEnd ? isOwnLine : ownTexts.some((text) => text.includes(secret))
    const isExample =
      conversation !== undefined &&
      TEXTBOOK.test(secret) &&
      !conversation.includes(secret) &&
      ![...known, ...environmentSecrets()].includes(secret)
    return isOwn || isExample || ownSecrets.has(secret.replaceAll('\r\n', '\n')) ? secret : MASK
  })
  return masked.replace(NUMBERED_MASK, (mask) => secrets.get(mask) ?? (bases.some((base) => base.includes(mask)) ? mask : MASK))
}
