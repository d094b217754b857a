import { dirname, join } from 'node:path'
import { Refusal } from '../../core/base/refusal.ts'
import {
  type AcceptPlan,
  findCautions,
  findRefusals,
  markShown,
  planAccept,
  type PlannedSkill,
} from '../../core/features/review/index.ts'
import { retiresSources } from '../../core/library/candidate.ts'
import { holderOnDisk } from '../../core/library/changes/holders.ts'
import { textOf } from '../../core/library/skills/file-lists.ts'
import type { Desk } from '../../core/store/desk.ts'
import { localTime } from '../../core/text/columns.ts'
import { candidateFrom, destinationFrom } from './arguments.ts'
import type { Invocation, Output } from './command.ts'
import { fileLine, fileSummaries } from './file-patch.ts'
import { riskLine } from './lines.ts'
import { summaryOf } from './list.ts'
import { evidenceReader, type PlanEvidence } from './plan-evidence.ts'
import { diffOf } from './plan-patch.ts'
import { upstreamLines } from './upstream-lines.ts'

export async function show(invocation: Invocation): Promise<Output> {
  const plan = planToShow(invocation)
  const evidenceOnIt = await evidenceReader(invocation)(plan)
  const { id, kind, name, reason, evidence, sources, settled } = plan.candidate
  const heading = [
    `${id}  ${kind}  ${name}${settled ? `  (${settled.as})` : ''}`,
    ...(reason ? [`Reason: ${reason}`] : []),
    ...evidence.map(({ at, task, sessionId }) => `From: ${task} (${sessionId}, ${localTime(at)})`),
    ...sources.map((source) => `${retiresSources(kind) ? 'Retires' : 'Builds on'}: ${source.path}`),
    ...plan.skills.flatMap(({ fileDiffs }) => fileDiffs.map((diff) => fileLine(invocation.desk, diff))),
    ...notesOn(invocation.desk, plan, evidenceOnIt),
  ]
  const files = plan.skills.flatMap((skill) => [{ path: skill.file, text: skill.text }, ...ownTextsOf(invocation.desk, skill)])
  const skills = plan.skills.map(({ name, text, file, resources, code }) => ({ name, text, file, resources, code }))
  return {
    text: [heading.join('\n'), ...files.map(({ path, text }) => `==> ${path} <==\n${text}`)].join('\n\n'),
    data: {
      ...summaryOf(invocation.desk, plan.candidate),
      text: plan.skills[0]?.text,
      skills,
      ...evidenceOnIt,
      imported: plan.candidate.proposals[0]!.imported,
    },
  }
}

export async function diff(invocation: Invocation): Promise<Output> {
  const plan = planToShow(invocation)
  if (plan.candidate.settled?.as === 'accepted') {
    throw new Refusal(
      'settled',
      `${plan.candidate.name} is already accepted. "skill-desk history" has the skill’s versions and their diffs.`,
    )
  }
  const evidenceOnIt = await evidenceReader(invocation)(plan)
  const patch = diffOf(invocation.desk, plan)
  const skills = plan.skills.map(({ name, path, merge, error, fileDiffs }) => ({
    name,
    path,
    merge,
    error,
    files: fileSummaries(invocation.desk, fileDiffs),
  }))
  return {
    text: [...notesOn(invocation.desk, plan, evidenceOnIt), patch].join('\n'),
    data: { id: plan.candidate.id, skills, diff: patch, ...evidenceOnIt, imported: plan.candidate.proposals[0]!.imported },
  }
}

function planToShow(invocation: Invocation): AcceptPlan {
  const destination = destinationFrom(invocation)
  const candidate = candidateFrom(invocation)
  const plan = planAccept(invocation.desk, candidate, { destination })
  // Output in a chat does not count as shown to the person, because the agent may have run the command.
  if (!candidate.settled && invocation.sessionId === undefined) markShown(invocation.desk, plan)
  return plan
}

function notesOn(desk: Desk, plan: AcceptPlan, { risks, trials }: PlanEvidence): string[] {
  if (plan.candidate.settled?.as === 'accepted') return []
  const refusals = [...findRefusals(desk, plan, holderOnDisk)]
  return [
    ...refusals.map(({ code, message }) => `${code === 'conflict' ? 'Conflict' : 'Error'}: ${message}`),
    ...findCautions(plan).map(({ kind, skill, message }) =>
      kind === 'code'
        ? `Code: it would run with DSH's rights (sha256 ${skill.code?.host}). To accept it, add --approve-code.`
        : `Note: ${message}`,
    ),
    ...risks.map(riskLine),
    ...trials.map(({ summary }) => `Trial: ${summary}`),
    ...upstreamLines(plan.candidate),
  ]
}

/** The text files that the candidate itself brings. */
function ownTextsOf(desk: Desk, { file, resources, files }: PlannedSkill): { path: string; text: string }[] {
  return resources.flatMap((path) => {
    const text = files.has(path) ? textOf(desk, files.get(path)!) : undefined
    return text === undefined ? [] : { path: join(dirname(file), path), text }
  })
}
