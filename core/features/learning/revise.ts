import { dirname, join } from 'node:path'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { Candidate, type Evidence, requirePending } from '../../library/candidate.ts'
import { HOST_CODE_FILE } from '../../library/skills/skill-code.ts'
import { readBlob } from '../../store/blobs.ts'
import { readIfPresent } from '../../store/files.ts'
import { carryEdits } from '../../text/merging/merge.ts'
import { type BaseSkill, fileCandidate, type NewCandidateSkill, planAccept, type PlannedSkill } from '../review/index.ts'
import { TOOL_RULES } from '../tool-skills/index.ts'
import { faultOfCases } from './drafted-cases.ts'
import {
  askWithRetry,
  baseOf,
  type Drafter,
  type DraftResult,
  finishSkill,
  isSameText,
  reasonLine,
  resultOf,
  shownText,
  withoutSameCode,
} from './drafter.ts'
import { checkEvolution, checkShowable, outputTokensFor } from './evolve.ts'
import { codePart, isLong, section, tagsFor, turnPart } from './prompt-parts.ts'
import { copyRules, DATA_RULES, EDIT_RULES, FILE_RULES, ROLE, SEVERAL_RULES, UPDATE_RULES, writingRules } from './prompt-rules.ts'
import { BadReply } from './reply.ts'
import { conversationOf, readSavedTurn } from './saved-turns.ts'
import { checkFilesWereShown, filesOfCandidate, filesToShow, withOlderFiles } from './skill-files.ts'
import { showableCode } from './surroundings.ts'
import { toolOnlyUrlsIn } from './urls.ts'

const TASK = `# Your task
The person has read a draft and asks for a change. Redraft it as they say; where their instruction and the rules below differ, \
follow the instruction. Keep its name and language unless they ask otherwise. ${UPDATE_RULES} Resolve any merge conflict \
markers, keeping both sides' meaning.`

const ANSWER = `# Your answer
With no code fence around it and nothing before or after it:
REASON: <one sentence: what you changed>
<the whole new SKILL.md>
Only if the instruction cannot be followed, answer instead:
SKIP: <why>`

/** Redrafts a pending candidate from its current text, with the user's edits. The earlier candidate is kept as superseded. */
export async function reviseCandidate(drafter: Drafter, candidateId: string, instruction: string): Promise<DraftResult> {
  const { desk, options } = drafter
  const { candidate, skills: drafts, sources: planned } = planAccept(desk, requirePending(desk, candidateId))
  const { kind } = candidate
  const sources = planned.flatMap(({ skill }) => (skill ? baseOf(skill) : []))
  const targets = drafts.map(({ target }) => target && baseOf(target))
  // A new skill's source is not shown: it is only the parent skill, and may belong to another session.
  const originals = [...(kind === 'new' ? [] : sources), ...targets.flatMap((target) => target ?? [])]
  const codes = drafts.map(({ file, target }) => showableCode(dirname(file)) ?? showableCode(target?.folder))
  const bases = [...[...drafts, ...originals].map(({ text }) => text), ...codes.filter((code) => code !== undefined)]
  checkShowable(bases)
  const foldersOf = ({ file, target }: PlannedSkill): (string | undefined)[] => [dirname(file), target?.folder]
  // The candidate's own copy of a file hides the skill's.
  const files = drafts.map((draft) => [
    ...filesToShow(desk, dirname(draft.file)),
    ...filesToShow(desk, draft.target?.folder, `${instruction}\n${draft.text}`).filter(
      ({ path }) => !draft.resources.includes(path),
    ),
  ])

  const turn = readSavedTurn(desk, sourceOf(candidate)?.turnId)
  const tag = tagsFor([bases, files, turn])
  const several = kind === 'split'
  const long = !several && drafts.some(({ text }) => isLong(text, options.maxOutputTokens))
  const forms = [ANSWER, ...(several ? [SEVERAL_RULES] : []), ...(long ? [EDIT_RULES] : [])]
  const system = [ROLE, TASK, DATA_RULES, writingRules(options.language), FILE_RULES, TOOL_RULES.trimEnd(), ...forms]
  const user = [
    ...section('The turn that it was drafted from', turn ? [turnPart(tag, turn)] : []),
    ...section(
      'What the library has today',
      originals.map(({ name, text }) => tag('skill', shownText(drafter, text), { name })),
    ),
    ...section(
      `The draft (${kind})`,
      drafts.flatMap(({ name, text }, index) => [
        tag('draft', shownText(drafter, text), { name, long }),
        ...(codes[index] === undefined ? [] : [codePart(tag, shownText(drafter, codes[index]))]),
        ...files[index]!.map((file) => tag('file', shownText(drafter, file.text), { skill: name, path: file.path })),
      ]),
    ),
    ...(turn?.written ? [copyRules(turn.written.map(({ path }) => JSON.stringify(path)))] : []),
    `# The person's instruction\n${instruction}`,
  ]
  const maxTokens = several ? outputTokensFor(drafts, options.maxOutputTokens) : options.maxOutputTokens
  const editable = new Map(drafts.map(({ name, text }) => [name, shownText(drafter, text)]))
  const reply = await askWithRetry(
    drafter,
    { system: system.join('\n\n'), user: user.join('\n\n'), maxTokens },
    { several, editable, written: turn?.written },
    (each) => {
      checkEvolution(kind, sources, each)
      const [fault] =
        each.type === 'written' ? each.skills.flatMap(({ files }) => files.flatMap((file) => faultOfCases(file) ?? [])) : []
      if (fault) throw new BadReply(fault)
      for (const [index, draft] of drafts.entries())
        if (each.type === 'written' && each.skills[index])
          checkFilesWereShown(each.skills[index], foldersOf(draft), files[index]!)
    },
  )
  if (reply.type !== 'written') return { outcome: 'model-skipped', detail: reply.reason, skills: [candidate.name], candidateId }

  const changed = reply.skills.map((written, index) => withoutSameCode(drafter, written, codes[index]))
  const origin = { bases, conversation: turn ? conversationOf(turn) : '', instruction, cwd: turn?.cwd }
  const skills = changed.map((written, index) => finishSkill(drafter, written, { ...origin, files: files[index] }))
  const isAsBefore = ({ text }: { text: string }, index: number): boolean => isSameText(text, drafts[index]?.text ?? '')
  const isCurrent = planned.every((source) => !source.changed) && skills.every(({ resources }) => !resources?.length)
  if (isCurrent && skills.length === drafts.length && skills.every(isAsBefore)) {
    return { outcome: 'nothing-new', skills: [candidate.name], candidateId }
  }
  if (kind === 'promote' && !targets[0]) {
    throw new Refusal('not-found', t('There is no skill at {0}.', candidate.proposals[0]?.target?.path ?? ''))
  }

  // The user may have edited the candidate during the model call.
  const draftsNow = planAccept(desk, requirePending(desk, candidateId), { findHolder: () => undefined }).skills
  const withLaterEdits = (skill: NewCandidateSkill & { text: string }, index: number): NewCandidateSkill => {
    const named = drafts.findIndex(({ name }) => name === skill.name)
    const at = named < 0 ? index : named
    const [shown, now] = [drafts[at], draftsNow[at]]
    if (!shown || !now) return skill
    const rewritten = (skill.resources ?? []).map((file) => {
      const before = file.path === HOST_CODE_FILE ? codes[at] : files[at]?.find(({ path }) => path === file.path)?.text
      const edited = readIfPresent(join(dirname(now.file), file.path))?.toString()
      return { ...file, content: carryEdits(before, edited, file.content.toString()) }
    })
    const placeholders = [...(skill.placeholders ?? []), ...(shown.proposal.placeholders ?? [])]
    const { removed, imported, leftOut } = now.proposal
    const text = carryEdits(shown.text, now.text, skill.text)
    return {
      ...skill,
      text,
      resources: withOlderFiles(rewritten, filesOfCandidate(dirname(now.file))),
      placeholders,
      removed,
      imported,
      leftOut,
    }
  }
  // The model saw today's text. The other files are still based on the earlier version, as is the text of a skill that is gone.
  const baseOfRevision = (index: number): BaseSkill | undefined => {
    const base = draftsNow[index]?.proposal.target
    return base && { ...(targets[index] ?? { ...base, text: readBlob(desk, base.hash).toString() }), files: base.files }
  }
  const flagged = [...candidate.toolOnlyUrls, ...(turn?.toolOnlyUrls ?? [])]
  return resultOf(
    await fileCandidate(desk, {
      kind,
      origin: 'revised',
      shelf: candidate.shelf,
      revises: candidateId,
      reason: reasonLine(drafter, reply.reason) || candidate.reason,
      evidence: [],
      skills: skills.map((skill, index) => ({ ...withLaterEdits(skill, index), target: baseOfRevision(index) })),
      sources,
      toolOnlyUrls: toolOnlyUrlsIn(skills.map(({ text }) => text).join('\n'), flagged, `${turn?.request}\n${instruction}`),
    }),
  )
}

/** The turn to show with a revision. A turn that objected to the candidate has the later word. */
export function sourceOf({ evidence }: Candidate): Evidence | undefined {
  return evidence.findLast(({ turnId, objects }) => turnId && objects) ?? evidence.find(({ turnId }) => turnId)
}
