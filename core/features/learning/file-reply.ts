import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { candidateFolder, RULES_SKILL } from '../../library/candidate.ts'
import type { Skill } from '../../library/skills/skill.ts'
import { isAmongCases } from '../../library/skills/version-key.ts'
import { nearCopies } from '../../text/ranking/overlap.ts'
import {
  addEvidence,
  fileCandidate,
  type NewCandidate,
  type NewCandidateSkill,
  type NewFile,
  withdrawCandidate,
} from '../review/index.ts'
import { allowanceCheck } from './allowance.ts'
import {
  baseOf,
  type DraftingInput,
  type DraftResult,
  finishSkill,
  isSameText,
  reasonLine,
  renamed,
  resultOf,
  withoutSameCode,
} from './drafter.ts'
import {
  answersRejection,
  findSameChange,
  findSameSkill,
  hasFiles,
  isForPlace,
  type PastCandidate,
  readPastCandidates,
} from './past-candidates.ts'
import { evidenceOf } from './prepare-turn.ts'
import { filePromotion, type PromotionClaim } from './promotion.ts'
import type { Reply, Written, WrittenSkill } from './reply.ts'
import { conversationOf } from './saved-turns.ts'
import { filesOfCandidate, type ShownFile, withOlderFiles } from './skill-files.ts'
import { isFromSession } from './surroundings.ts'
import { findParent, findShownWhole, findTarget, type Job, skillNamed } from './turn-job.ts'
import { waitingUpdateOf } from './turn-prompt.ts'
import { toolOnlyUrlsIn } from './urls.ts'

/** From this similarity, a new skill counts as a copy of another session's skill, which is proposed for promotion instead. */
const SAME_PROCEDURE = 0.8

/** Does what the model's reply to a turn says: files a candidate, or adds to or withdraws a pending one. */
export async function fileReply(job: Job, reply: Reply): Promise<DraftResult> {
  switch (reply.type) {
    case 'skip':
      return { outcome: 'model-skipped', detail: reply.reason }
    case 'promote':
      return promote(job, { ...reply, id: reply.name, offered: job.around.otherSessions })
    case 'same': {
      const waiting = job.around.pending.find(({ name }) => name === reply.name)
      return waiting ? confirm(job, waiting, reply.reason) : { outcome: 'model-skipped', detail: reply.reason || reply.name }
    }
    case 'withdraw':
      return withdraw(job, reply)
    case 'written': {
      const target = findTarget(job, reply)
      return target ? fileUpdate(job, reply, target) : fileNew(job, reply)
    }
  }
}

function originOf({ turn, request }: Job, bases: string[], files?: ShownFile[]): DraftingInput {
  return { bases, conversation: conversationOf(turn), cwd: turn.cwd, instruction: request?.hint, files }
}

async function fileUpdate(job: Job, reply: Written, target: Skill): Promise<DraftResult> {
  const { drafter, around } = job
  const { name, path } = target
  const view = findShownWhole(job, target)
  if (view?.text === undefined)
    throw new Refusal('conflict', t('The candidate would have changed {0}, which the model was not shown.', name))
  const waiting = waitingUpdateOf(around, view)
  const bases = [view.text, view.code, waiting?.text].filter((text) => text !== undefined)
  const skill = finishSkill(
    drafter,
    withoutSameCode(drafter, renamed(reply.skills[0], name), view.code),
    originOf(job, bases, view.files),
  )
  const changedFiles = filesBesideCases(skill)
  const isTextOnly = changedFiles.length === 0
  if (isTextOnly && isSameText(skill.text, view.text)) return { outcome: 'nothing-new', skills: [name] }
  if (isTextOnly && waiting && isSameText(skill.text, waiting.text)) return confirm(job, waiting, reply.reason)
  const rejected = job.asked
    ? undefined
    : findSameChange(
        around.rejected.filter((each) => hasFiles(drafter.desk, each, changedFiles)),
        view.id,
        view.text,
        skill.text,
      )
  if (rejected && !repairs(reply, rejected)) return rejectedBefore(rejected)
  const updated = { ...withFilesOf(job, skill, waiting), target: { name, path, text: view.text } }
  return file(job, reply, { kind: 'update', skills: [updated], corrects: waiting?.candidate.id }, waiting?.candidate.toolOnlyUrls)
}

/** New cases alone are no reason to trouble the person again. */
function filesBesideCases({ resources = [] }: NewCandidateSkill): NewFile[] {
  return resources.filter(({ path }) => !isAmongCases(path))
}

/** A candidate that replaces a pending one keeps the files that it does not change. */
function withFilesOf({ drafter }: Job, skill: NewCandidateSkill, waiting: PastCandidate | undefined): NewCandidateSkill {
  if (!waiting) return skill
  const older = filesOfCandidate(candidateFolder(drafter.desk, waiting.candidate, waiting.candidate.proposals[0]!))
  return { ...skill, resources: withOlderFiles(skill.resources ?? [], older) }
}

/** A rejection blocks the same thing again, but not the repair that its reason asked for. */
function repairs({ skills: [{ text }], replaces }: Written, rejected: PastCandidate): boolean {
  const isClaimed = replaces === rejected.name && rejected.candidate.settled?.reason !== undefined
  return (isClaimed && !isSameText(text, rejected.text)) || answersRejection(rejected, text)
}

/** The pending candidate that a new skill corrects: one that it names, or a near-copy that this session left. */
function findCorrected({ around, turn }: Job, { skills: [written], replaces }: Written): PastCandidate | undefined {
  const own = around.correctable.filter(({ candidate }) => isFromSession(candidate, turn.sessionId))
  return around.correctable.find(({ name }) => name === (replaces ?? written.name)) ?? findSameSkill(own, written)
}

async function withdraw(
  { drafter, around, turn }: Job,
  { name, reason }: { name: string; reason: string },
): Promise<DraftResult> {
  const waiting = around.pending.find((each) => each.name === name && isFromSession(each.candidate, turn.sessionId))
  if (!waiting) return { outcome: 'model-skipped', detail: reason || name }
  const note = reasonLine(drafter, reason)
  const isWithdrawn = await withdrawCandidate(drafter.desk, waiting.candidate.id, { ...evidenceOf(turn), note })
  return {
    outcome: isWithdrawn ? 'withdrawn' : 'objection-added',
    skills: [name],
    candidateId: waiting.candidate.id,
    detail: note,
  }
}

async function fileNew(job: Job, reply: Written): Promise<DraftResult> {
  const { drafter, around, turn } = job
  const corrected = findCorrected(job, reply)
  const [written] = reply.skills
  const named = findParent(job, reply)
  const twin = named ? undefined : nearCopies(around.otherSessionsIndex, written).find(({ nearCopy }) => nearCopy)
  if (twin && twin.similarity >= SAME_PROCEDURE && !job.asked) {
    const reason = reply.reason || t('This session arrived at the same procedure on its own.')
    const id = twin.skill.name
    return promote(job, { id, reason, confidence: Math.min(1, twin.similarity), offered: new Map([[id, twin.skill]]) })
  }
  const parent = named ?? twin?.skill ?? around.otherSessionsIndex.skills.find(({ name }) => name === written.name)
  // A corrected candidate keeps its name, unless the model changes that on purpose.
  const own = withFreeName(job, corrected && !reply.replaces ? renamed(written, corrected.name) : written, parent)
  const rejected = job.asked ? undefined : findSameSkill(around.rejected, own)
  if (rejected && !repairs(reply, rejected)) return rejectedBefore(rejected)
  const skill = finishSkill(drafter, own, originOf(job, corrected ? [corrected.text] : []))
  if (corrected && filesBesideCases(skill).length === 0 && isSameText(skill.text, corrected.text))
    return confirm(job, corrected, reply.reason)
  const isForProject = (reply.shelf ?? (own.name === RULES_SKILL ? 'project' : corrected?.candidate.shelf)) === 'project'
  return file(
    job,
    reply,
    {
      kind: 'new',
      skills: [withFilesOf(job, skill, corrected)],
      shelf: isForProject && turn.cwd !== undefined ? 'project' : undefined,
      corrects: corrected?.candidate.id,
      sources: parent ? [baseOf(parent)] : [],
      // Checked again under the lock, because another DSH may have filed the same skill meanwhile.
      findNearCopy: (pending) =>
        findSameSkill(
          readPastCandidates(
            drafter.desk,
            pending.filter((each) => isForPlace(each, turn.cwd)),
          ),
          own,
        )?.candidate,
    },
    corrected?.candidate.toolOnlyUrls,
  )
}

/** Adds a number to the name if needed, so that the new skill does not replace its parent or any other skill. */
function withFreeName(job: Job, skill: WrittenSkill, parent: Skill | undefined): WrittenSkill {
  let name = skill.name
  for (let number = 2; name === parent?.name || skillNamed(job, name); number++) name = `${skill.name}-${number}`
  return renamed(skill, name)
}

async function file(
  { drafter, turn, request }: Job,
  reply: Written,
  draft: Pick<NewCandidate, 'kind' | 'skills' | 'sources' | 'findNearCopy' | 'shelf' | 'corrects'>,
  flaggedBefore: string[] = [],
): Promise<DraftResult> {
  const { desk, options } = drafter
  return resultOf(
    await fileCandidate(desk, {
      ...draft,
      origin: request ? 'requested' : 'drafted',
      reason: reasonLine(drafter, reply.reason),
      evidence: [evidenceOf(turn)],
      toolOnlyUrls: toolOnlyUrlsIn(
        draft.skills.flatMap(({ text, resources = [] }) => [text, ...resources.map(({ content }) => content)]).join('\n'),
        [...turn.toolOnlyUrls, ...flaggedBefore],
        turn.request,
      ),
      admit: request ? undefined : await allowanceCheck(desk, options),
    }),
  )
}

async function confirm({ drafter, turn }: Job, { candidate }: PastCandidate, reason: string): Promise<DraftResult> {
  const evidence = { ...evidenceOf(turn), note: reasonLine(drafter, reason) || undefined }
  return resultOf({ outcome: 'evidence', candidate: await addEvidence(drafter.desk, candidate.id, [evidence]) })
}

function promote({ drafter, turn }: Job, claim: Omit<PromotionClaim, 'evidence' | 'ancestryOf'>): Promise<DraftResult> {
  return filePromotion(drafter.desk, { ...claim, evidence: evidenceOf(turn), ancestryOf: (id) => drafter.ancestryOf(id) })
}

function rejectedBefore({ name, candidate }: PastCandidate): DraftResult {
  return { outcome: 'rejected-before', skills: [name], candidateId: candidate.id, detail: candidate.settled?.reason }
}
