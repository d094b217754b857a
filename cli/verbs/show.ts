import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { Refusal } from '../../core/base/refusal.ts'
import {
  type AcceptPlan,
  findCautions,
  findRefusals,
  findRisks,
  markShown,
  planAccept,
  type PlannedSkill,
} from '../../core/features/review/index.ts'
import { retiresSources } from '../../core/library/candidate.ts'
import { holderOnDisk } from '../../core/library/changes/holders.ts'
import { CLIENT_CODE_FILE, HOST_CODE_FILE } from '../../core/library/skills/skill-code.ts'
import type { Desk } from '../../core/store/desk.ts'
import { readIfPresent } from '../../core/store/files.ts'
import { unifiedDiff } from '../../core/text/merging/unified-diff.ts'
import { candidateFrom, destinationFrom } from './arguments.ts'
import { localTime, riskLine } from './columns.ts'
import type { Invocation, Output } from './command.ts'
import { summaryOf } from './list.ts'

export function show(invocation: Invocation): Output {
  const plan = planToShow(invocation)
  const { id, kind, name, reason, evidence, sources, settled } = plan.candidate
  const heading = [
    `${id}  ${kind}  ${name}${settled ? `  (${settled.as})` : ''}`,
    ...(reason ? [`Reason: ${reason}`] : []),
    ...evidence.map(({ at, task, sessionId }) => `From: ${task} (${sessionId}, ${localTime(at)})`),
    ...sources.map((source) => `${retiresSources(kind) ? 'Retires' : 'Builds on'}: ${source.path}`),
    ...plan.skills.flatMap(({ resources }) => resources.map((path) => `File: ${path}`)),
    ...notesOn(invocation.desk, plan),
  ]
  const files = plan.skills.flatMap((skill) => [{ path: skill.file, text: skill.text }, ...codeOf(skill)])
  const skills = plan.skills.map(({ name, text, file, resources, code }) => ({ name, text, file, resources, code }))
  return {
    text: [heading.join('\n'), ...files.map(({ path, text }) => `==> ${path} <==\n${text}`)].join('\n\n'),
    data: { ...summaryOf(invocation.desk, plan.candidate), text: plan.skills[0]?.text, skills, risks: findRisks(plan) },
  }
}

export function diff(invocation: Invocation): Output {
  const plan = planToShow(invocation)
  if (plan.candidate.settled?.as === 'accepted') {
    throw new Refusal(
      'settled',
      `${plan.candidate.name} is already accepted. "skill-desk history" has the skill’s versions and their diffs.`,
    )
  }
  const patch = diffOf(plan)
  const skills = plan.skills.map(({ name, path, merge, error }) => ({ name, path, merge, error }))
  return {
    text: [...notesOn(invocation.desk, plan), patch].join('\n'),
    data: { id: plan.candidate.id, skills, diff: patch, risks: findRisks(plan) },
  }
}

export function diffOf({ candidate, skills, sources }: AcceptPlan): string {
  const written = skills.flatMap((skill) => [
    unifiedDiff(skill.today && { label: skill.today.path, text: skill.today.text }, { label: skill.path, text: skill.text }),
    ...codeOf(skill).map(({ name, text }) => {
      const label = join(dirname(skill.path), name)
      const today = readIfPresent(label)
      return unifiedDiff(today && { label, text: today.toString() }, { label, text })
    }),
  ])
  const retired = sources.filter(
    ({ skill }) => retiresSources(candidate.kind) && !skills.some(({ path }) => path === skill?.path),
  )
  return [...written, ...retired.map(({ base, text = '' }) => unifiedDiff({ label: base.path, text }, undefined))].join('')
}

function planToShow(invocation: Invocation): AcceptPlan {
  const destination = destinationFrom(invocation)
  const candidate = candidateFrom(invocation)
  const plan = planAccept(invocation.desk, candidate, { destination })
  // Output in a chat does not count as shown to the person, because the agent may have run the command.
  if (!candidate.settled && invocation.sessionId === undefined) markShown(invocation.desk, plan)
  return plan
}

function notesOn(desk: Desk, plan: AcceptPlan): string[] {
  if (plan.candidate.settled?.as === 'accepted') return []
  const refusals = [...findRefusals(desk, plan, holderOnDisk)]
  return [
    ...refusals.map(({ code, message }) => `${code === 'conflict' ? 'Conflict' : 'Error'}: ${message}`),
    ...findCautions(plan).map(({ kind, skill, message }) =>
      kind === 'code'
        ? `Code: it would run with DSH's rights (sha256 ${skill.code?.host}). To accept it, add --approve-code.`
        : `Note: ${message}`,
    ),
    ...findRisks(plan).map(riskLine),
  ]
}

function codeOf({ file, resources }: PlannedSkill): { name: string; path: string; text: string }[] {
  return [HOST_CODE_FILE, CLIENT_CODE_FILE]
    .filter((name) => resources.includes(name))
    .map((name) => ({ name, path: join(dirname(file), name), text: readFileSync(join(dirname(file), name), 'utf8') }))
}
