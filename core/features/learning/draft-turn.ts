import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import type { Skill } from '../../library/skills/skill.ts'
import { checkNotPinned } from '../review/index.ts'
import { recordCorrections } from './corrected-uses.ts'
import { withoutUnfitCases } from './drafted-cases.ts'
import { askWithRetry, type Drafter, type DraftResult, shownText } from './drafter.ts'
import { fileReply } from './file-reply.ts'
import type { Reply } from './reply.ts'
import type { SavedTurn } from './saved-turns.ts'
import { checkFilesWereShown } from './skill-files.ts'
import { gatherSurroundings, knownSkill, MAX_SHOWN_BYTES } from './surroundings.ts'
import { type DraftRequest, findShownWhole, findTarget, type Job } from './turn-job.ts'
import { turnPrompt } from './turn-prompt.ts'

/** Sends a turn to the model and files the resulting candidate, if any. */
export async function draftFromTurn(drafter: Drafter, turn: SavedTurn, request?: DraftRequest): Promise<DraftResult> {
  const asked = request !== undefined && !request.past
  const job = { drafter, turn, request, asked, around: await gatherSurroundings(drafter, turn) }
  let reply = await ask(job)
  recordCorrections(drafter, turn, job.around.uses, reply.corrected ?? [])
  const unseen = reply.type === 'written' ? findTarget(job, reply) : undefined
  if (unseen && findShownWhole(job, unseen) === undefined) {
    showWhole(job, unseen)
    reply = await ask(job, `The library already has "${unseen.name}" for this task. It is now shown in full: update it, or skip.`)
  }
  return fileReply(job, reply)
}

function ask(job: Job, note?: string): Promise<Reply> {
  const { drafter, turn, around, asked, request } = job
  const whole = [
    ...around.correctable,
    ...around.known.flatMap(({ skill, text }) => (text === undefined ? [] : { name: skill.name, text })),
  ]
  const editable = new Map(whole.map(({ name, text }) => [name, shownText(drafter, text)]))
  const checkFiles = (reply: Reply): void => {
    if (reply.type !== 'written') return
    const target = findTarget(job, reply)
    const known = target && findShownWhole(job, target)
    reply.skills[0] = withoutUnfitCases(reply.skills[0], target?.folder, known?.files)
    if (known) checkFilesWereShown(reply.skills[0], [known.skill.folder], known.files ?? [])
  }
  return askWithRetry(
    drafter,
    turnPrompt(drafter, turn, around, { asked, note, hint: request?.hint, sessions: request?.past?.sessions }),
    { editable, written: turn.written },
    checkFiles,
  )
}

function showWhole({ drafter, around }: Job, skill: Skill): void {
  checkNotPinned(drafter.desk, skill)
  if (skill.bytes > MAX_SHOWN_BYTES) {
    throw new Refusal('limit', t('{0} is too long for the model to be shown whole, so it is not updated.', skill.name))
  }
  around.known = [knownSkill(drafter.desk, skill), ...around.known.filter((known) => known.skill.path !== skill.path)]
}
