import { dirname, join, relative } from 'node:path'
import { t } from '../../base/messages.ts'
import { readActivity } from '../../library/activity/activity.ts'
import { missedAfter } from '../../library/activity/judged-turns.ts'
import { listRequests } from '../../library/activity/requests.ts'
import { Candidate, retiresSources } from '../../library/candidate.ts'
import { readableTextOf } from '../../library/skills/file-lists.ts'
import { namedLocalFiles } from '../../library/skills/resources.ts'
import type { Desk } from '../../store/desk.ts'
import { parseSkill } from '../../text/front-matter/skill-file.ts'
import { findInvisibleText } from '../../text/invisible-text.ts'
import { describeClash } from './accept-checks.ts'
import type { AcceptPlan, PlannedSkill } from './plan.ts'

/** Something to look at before accepting. A risk never blocks: a harmless skill may trip any of them. */
export interface Risk {
  code:
    | 'removes-much'
    | 'changes-description'
    | 'changes-name'
    | 'loosens-invocation'
    | 'download-to-shell'
    | 'tool-only-url'
    | 'invisible-text'
    | 'placeholder'
    | 'file-clash'
    | 'left-out'
    | 'conversation-went-on'
    | 'overruled'
    | 'broad-description'
  message: string
  /** The path of the candidate's SKILL.md that has the risk. */
  file: string
  /** Zero-based. Absent if the risk is not on one line. */
  line?: number | undefined
}

type Finding = Omit<Risk, 'file'>

/** The share of a skill's text whose removal is flagged. */
const LARGE_REMOVAL = 0.4
const SHORT_TEXT_WORDS = 30
const PLACES_SHOWN = 10
const MISSED_TURNS_SHOWN = 2
const DOWNLOAD = String.raw`\b(?:curl|wget|fetch|iwr|irm|invoke-webrequest|invoke-restmethod|downloadstring)\b`
const INTERPRETER = String.raw`(?:(?:ba|z|da|k|fi)?sh|python[\d.]*|node|perl|ruby|php|pwsh|powershell|iex|invoke-expression)\b`
const PIPED = new RegExp(
  String.raw`${DOWNLOAD}(?:\\\r?\n|.){0,500}?\|\s*(?:(?:sudo|env)\s+(?:[-\w=]+\s+){0,4})?(?:[\w/]*/)?${INTERPRETER}(?!\s+-[mcenp]+\b)`,
  'gi',
)
const SUBSTITUTED = new RegExp(
  String.raw`(?:\b${INTERPRETER}|\beval\b|\bsource\b)[-\s\w"']{0,20}(?:[<$]?\(){1,2}[^\n]{0,60}?${DOWNLOAD}`,
  'gi',
)

export function findRisks(desk: Desk, { candidate, skills, sources }: AcceptPlan): Risk[] {
  const retired = retiresSources(candidate.kind) ? sources.map(({ text }) => text ?? '') : []
  return skills.flatMap((skill) =>
    [
      ...(skill === skills[0] ? laterWordsOn(desk, candidate) : []),
      ...(retired.length ? [] : risksOfChange(skill)),
      ...[skill.today?.text, ...retired].flatMap((old) => (old === undefined ? [] : loosenedFlags(old, skill.text))).slice(0, 1),
      ...risksInText(skill.text, [skill.today?.text ?? '', ...retired].join('\n'), candidate.toolOnlyUrls),
      ...placeholdersIn(skill),
      ...skill.clashes.map((clash): Finding => ({ code: 'file-clash', message: describeClash(clash) })),
      ...leftOutOf(skill),
    ]
      .map((finding) => ({ ...finding, file: skill.file }))
      .concat(risksInFiles(desk, skill)),
  )
}

/** What the person said after the turn that the candidate comes from. It may be a correction. */
function laterWordsOn(desk: Desk, { evidence }: Candidate): Finding[] {
  const isLater = (sessionId: string, turn = 0): boolean => {
    const own = evidence.filter((item) => item.sessionId === sessionId)
    return own.length > 0 && own.every((item) => (item.turn ?? Infinity) < turn)
  }
  const unjudged = (evidence.length > 0 ? listRequests(desk) : []).flatMap(({ ask }) =>
    ask.type === 'draft' && ask.said && isLater(ask.sessionId, ask.turn) ? ask.said : [],
  )
  const lastTurns = new Map(
    evidence.toSorted((a, b) => (a.turn ?? 0) - (b.turn ?? 0)).map(({ sessionId, turn }) => [sessionId, turn]),
  )
  const missed = [...lastTurns]
    .flatMap(([sessionId, turn]) => (turn === undefined ? [] : missedAfter(readActivity(desk), sessionId, turn)))
    .filter((task) => !unjudged.some((said) => said.includes(task)))
  return [
    ...evidence.flatMap(({ objects, task, note = '' }): Finding | [] =>
      objects ? { code: 'overruled', message: `${t('A later turn calls for a change: “{0}”.', task)} ${note}`.trim() } : [],
    ),
    ...unjudged.map((said): Finding => ({
      code: 'conversation-went-on',
      message: t('The conversation went on, and this draft may still change: “{0}”.', said),
    })),
    ...missed.slice(0, MISSED_TURNS_SHOWN).map((said): Finding => ({
      code: 'conversation-went-on',
      message: t('The conversation went on, and this draft does not take that into account: “{0}”.', said),
    })),
  ]
}

function leftOutOf({ proposal, file }: PlannedSkill): Finding[] {
  const paths = [...(proposal.leftOut ?? []), ...namedLocalFiles(dirname(file)).map((path) => relative(dirname(file), path))]
  return paths.length === 0
    ? []
    : [{ code: 'left-out', message: t('These local files are not part of it: {0}', paths.join(', ')) }]
}

/** The same risks as in SKILL.md, in each other text file that the candidate adds or changes. */
function risksInFiles(desk: Desk, { file, fileDiffs, resources }: PlannedSkill): Risk[] {
  const own = new Set(resources)
  return fileDiffs.flatMap(({ path, before, after }) => {
    const text = after && own.has(path) ? readableTextOf(desk, after) : undefined
    const findings = text === undefined ? [] : risksInText(text, (before && readableTextOf(desk, before)) ?? '', [])
    return findings.map((finding) => ({ ...finding, message: `${path}: ${finding.message}`, file: join(dirname(file), path) }))
  })
}

function placeholdersIn({ proposal: { placeholders = [] }, text, code }: PlannedSkill): Finding[] {
  const names = placeholders.filter((name) => code !== undefined || text.includes(name))
  if (names.length === 0) return []
  const message = t(
    'Values from the conversation were replaced with {0}. Put back any that the skill always needs.',
    names.join(', '),
  )
  return [{ code: 'placeholder', message, line: lineAt(text, text.indexOf(names[0]!)) }]
}

function risksOfChange({ today, text }: PlannedSkill): Finding[] {
  if (!today) return []
  const [before, after] = [parseSkill(today.text), parseSkill(text)]
  if (!before.loads || !after.loads) return []
  const findings: Finding[] = []
  const removed = removedShare(before.body, after.body)
  if (removed >= LARGE_REMOVAL)
    findings.push({ code: 'removes-much', message: t('It removes or rewrites {0}% of the skill.', Math.round(removed * 100)) })
  if (before.fields.description.trim() !== after.fields.description.trim()) {
    const message = t('It changes the description, which decides when the skill is used.')
    findings.push({ code: 'changes-description', message, line: lineOfDescription(text) })
  }
  if (before.fields.name !== after.fields.name) {
    findings.push({ code: 'changes-name', message: t('It changes the name, so /{0} would stop working.', before.fields.name) })
  }
  return findings
}

function loosenedFlags(oldText: string, newText: string): Finding[] {
  const [before, after] = [parseSkill(oldText), parseSkill(newText)]
  if (!before.loads || !after.loads) return []
  if (after.fields.modelInvocable && !before.fields.modelInvocable) {
    return [{ code: 'loosens-invocation', message: t('It lets the model load a skill that only you could start.') }]
  }
  return after.fields.userInvocable && !before.fields.userInvocable
    ? [{ code: 'loosens-invocation', message: t('It offers a hidden skill as a slash command.') }]
    : []
}

/** Only what the candidate adds is flagged. */
function risksInText(text: string, existing: string, toolOnlyUrls: string[]): Finding[] {
  const downloads = [...text.matchAll(PIPED), ...text.matchAll(SUBSTITUTED)].filter(([found]) => !existing.includes(found))
  const invisible = findInvisibleText(text).filter(
    ({ start, end }) => !existing.includes(text.slice(Math.max(0, start - 8), end)),
  )
  return [
    ...downloads.slice(0, PLACES_SHOWN).map(({ index }, count): Finding => ({
      code: 'download-to-shell',
      message: withUnlistedCount(t('It runs a download as code.'), count, downloads),
      line: lineAt(text, index),
    })),
    ...toolOnlyUrls
      .filter((url) => text.includes(url) && !existing.includes(url))
      .map((url): Finding => ({
        code: 'tool-only-url',
        message: t('The address {0} came only from tool output, not from you.', url),
        line: lineAt(text, text.indexOf(url)),
      })),
    ...invisible.slice(0, PLACES_SHOWN).map(({ start }, count): Finding => ({
      code: 'invisible-text',
      message: withUnlistedCount(t('It holds invisible characters, which the model reads and you do not.'), count, invisible),
      line: lineAt(text, start),
    })),
  ]
}

/** Appends the number of unlisted places to the message of the last listed place. */
function withUnlistedCount(message: string, index: number, all: unknown[]): string {
  const rest = all.length - PLACES_SHOWN
  return index === PLACES_SHOWN - 1 && rest > 0 ? `${message} ${t('The same goes for {0} more places.', rest)}` : message
}

/** The share of the old text's runs of three words that the new text lacks. Renumbering and rewrapping remove none. */
function removedShare(before: string, after: string): number {
  const [oldWords, newWords] = [wordsOf(before), wordsOf(after)]
  // In a text this short, one insertion breaks most runs.
  const length = oldWords.length < SHORT_TEXT_WORDS ? 1 : 3
  const kept = new Set(runsOf(newWords, length))
  const runs = runsOf(oldWords, length)
  return runs.filter((run) => !kept.has(run)).length / (runs.length || 1)
}

function wordsOf(text: string): string[] {
  return text.replace(/^[ \t#]*(?:step )?\d+[.)、:]/gim, '').match(/\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}])+/gu) ?? []
}

function runsOf(words: string[], length: number): string[] {
  return words.slice(length - 1).map((_, start) => words.slice(start, start + length).join(' '))
}

export function lineOfDescription(text: string): number | undefined {
  return lineAt(text, text.search(/^description\b/m))
}

function lineAt(text: string, offset: number): number | undefined {
  return offset < 0 ? undefined : text.slice(0, offset).split('\n').length - 1
}
