import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { CLIENT_CODE_FILE, HOST_CODE_FILE } from '../../core/library/skill-code.ts'
import { Refusal } from '../../core/refusal.ts'
import { describeConflict } from '../../core/review/accept-checks.ts'
import { retiresSources } from '../../core/review/candidate.ts'
import { type AcceptPlan, planAccept, type PlannedSkill } from '../../core/review/plan.ts'
import { findRisks } from '../../core/review/risks.ts'
import { markShown } from '../../core/review/shown.ts'
import { unifiedDiff } from '../../core/review/unified-diff.ts'
import { readIfPresent } from '../../core/state/files.ts'
import { candidateFrom, destinationFrom } from './arguments.ts'
import { localTime } from './columns.ts'
import type { Invocation, Output } from './command.ts'
import { summaryOf } from './list.ts'
import { riskLine } from './risk-line.ts'

export function show(invocation: Invocation): Output {
  const plan = planToShow(invocation)
  const { id, kind, name, reason, evidence, sources, settled } = plan.candidate
  const heading = [
    `${id}  ${kind}  ${name}${settled ? `  (${settled.as})` : ''}`,
    ...(reason ? [`Reason: ${reason}`] : []),
    ...evidence.map(({ at, task, sessionId }) => `From: ${task} (${sessionId}, ${localTime(at)})`),
    ...sources.map((source) => `${retiresSources(kind) ? 'Retires' : 'Builds on'}: ${source.path}`),
    ...plan.skills.flatMap(({ resources }) => resources.map((path) => `File: ${path}`)),
    ...notesOn(plan),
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
    text: [...notesOn(plan), patch].join('\n'),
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
  // What a chat shows may have been asked for by the agent, so it does not count as seen by the person.
  if (!candidate.settled && invocation.sessionId === undefined) markShown(invocation.desk, plan)
  return plan
}

function notesOn(plan: AcceptPlan): string[] {
  if (plan.candidate.settled?.as === 'accepted') return []
  const notes = plan.skills.flatMap(({ name, merge, error, holder, target, code }, index) => [
    merge === 'clean' && `Note: ${name} was edited since the draft; this is the merge of both changes.`,
    merge === 'conflict' && `Conflict: ${describeConflict(plan.skills[index]!)}`,
    merge !== 'conflict' && error !== undefined && `Error: DSH would not load it: ${error}`,
    holder && holder !== target && `Note: the name is taken. Accepting replaces ${holder.path}, which stays in the history.`,
    code && `Code: it would run with DSH's rights (sha256 ${code.host}). Accepting takes --approve-code.`,
  ])
  const risks = findRisks(plan).map(riskLine)
  return [...notes.filter((note) => typeof note === 'string'), ...risks]
}

function codeOf({ file, resources }: PlannedSkill): { name: string; path: string; text: string }[] {
  return [HOST_CODE_FILE, CLIENT_CODE_FILE]
    .filter((name) => resources.includes(name))
    .map((name) => ({ name, path: join(dirname(file), name), text: readFileSync(join(dirname(file), name), 'utf8') }))
}
