// The stored results of trials. A result belongs to the version that was tested, whether a candidate or a skill has it.
import * as z from 'zod/mini'
import { groupBy } from '../../../base/group-by.ts'
import { findCandidate } from '../../../library/candidate.ts'
import { readRecord } from '../../../library/skills/records.ts'
import { type Desk, statePath } from '../../../store/desk.ts'
import { readIfPresent, removeFile } from '../../../store/files.ts'
import { Id, isId } from '../../../store/ids.ts'
import { transact } from '../../../store/journal/transaction.ts'
import { readState, readStates, writeState } from '../../../store/state-file.ts'
import { type Subject, testedVersionOf, type WholeSkill } from '../subject/subject.ts'
import { removeAbandonedTrials } from './clean-up.ts'
import { RunReport } from './job.ts'
import { VERDICTS } from './verdict.ts'

const KEPT_FOR_A_SUBJECT = 5

const TrialRun = z.strictObject({
  ...z.omit(RunReport, { text: true, loaded: true, model: true }).shape,
  caseId: z.string(),
  side: z.enum(['tested', 'baseline']),
  /** From 1. The runs of one case with the same number are a pair. */
  number: z.int(),
  wasLoaded: z.boolean(),
})
export type TrialRun = z.infer<typeof TrialRun>

const Trial = z.strictObject({
  id: Id,
  at: z.iso.datetime(),
  kind: z.enum(['tasks', 'triggers']),
  name: z.string(),
  candidateId: z.optional(Id),
  skillId: z.optional(Id),
  version: z.string(),
  /** The names of the skills on the other side. */
  against: z.array(z.string()),
  model: z.optional(z.string()),
  cases: z.array(z.strictObject({ id: z.string(), prompt: z.string() })),
  /** How many of the skill's cases were not chosen. */
  casesLeftOut: z.int(),
  runs: z.array(TrialRun),
  verdict: z.enum(VERDICTS),
  chance: z.number(),
})
export type Trial = z.infer<typeof Trial>

/** In the order of the trial's runs. They are stored apart because they are large. */
const Transcripts = z.strictObject({ texts: z.array(z.string()) })

type Tested = Pick<Subject, 'candidate' | 'skill'> & { contents: WholeSkill[] }

/** A trial is stale if the skill or its cases were edited since. */
export type DatedTrial = Trial & { isStale: boolean }

export function saveTrial(desk: Desk, subject: Subject, trial: Trial, texts: string[]): Promise<void> {
  return transact(desk, () => {
    writeState(desk, transcriptsPath(desk, trial.id), { texts }, { durable: false })
    writeState(desk, trialPath(desk, trial.id), trial)
    const old = trialsOf(desk, subject)
      .filter(({ id, kind }) => kind === trial.kind && id !== trial.id)
      .slice(KEPT_FOR_A_SUBJECT - 1)
    for (const { id } of old) removeTrial(desk, id)
  })
}

/** Newest first. */
export function listTrials(desk: Desk): Trial[] {
  return readStates(desk, statePath(desk, 'trials'), Trial).sort((a, b) => Date.parse(b.at) - Date.parse(a.at))
}

export function findTrial(desk: Desk, id: string): Trial | undefined {
  return isId(id) ? readState(desk, trialPath(desk, id), Trial) : undefined
}

/** The trials of a candidate and its earlier revisions, or of a skill and the candidates that made it. The most telling comes first, and then the newest. */
export function trialsOf(desk: Desk, { candidate, skill, contents }: Tested, all = listTrials(desk)): DatedTrial[] {
  if (all.length === 0) return []
  const version = testedVersionOf(contents)
  const record = candidate ? undefined : skill && readRecord(desk, skill.path)
  const isOwn = ({ candidateId = '', skillId }: Trial): boolean =>
    candidate
      ? [candidate.id, ...candidate.earlier].includes(candidateId)
      : candidateId === ''
        ? skillId === record?.id
        : (skillId === record?.id || candidateId === record?.origin?.candidateId) &&
          findCandidate(desk, candidateId)?.settled?.as === 'accepted'
  return all
    .filter((trial) => trial.version === version || isOwn(trial))
    .map((trial) => ({ ...trial, isStale: trial.version !== version }))
    .sort((a, b) => weaknessOf(a) - weaknessOf(b))
}

/** A trial that is stale, that failed to run or that left out cases must not hide one that says more. */
function weaknessOf(trial: DatedTrial): number {
  return 4 * Number(trial.isStale) + 2 * Number(!hasBothSides(trial)) + Number(trial.casesLeftOut > 0)
}

/** Whether some run finished on each side that was run. */
export function hasBothSides({ runs }: Trial): boolean {
  return [...groupBy(runs, ({ side }) => side).values()].every((ofSide) =>
    ofSide.some(({ unfinished }) => unfinished === undefined),
  )
}

/** The latest trial of each kind. */
export function latestTrialsOf(desk: Desk, tested: Tested, all?: Trial[]): DatedTrial[] {
  const trials = trialsOf(desk, tested, all)
  return ['tasks', 'triggers'].flatMap((kind) => trials.find((trial) => trial.kind === kind) ?? [])
}

export function readTranscript(desk: Desk, trial: Trial, run: TrialRun): string {
  return readState(desk, transcriptsPath(desk, trial.id), Transcripts)?.texts[trial.runs.indexOf(run)] ?? ''
}

/** For Purge. `holdsValue` is given the stored text of a trial and of its runs. */
export function eraseTrials(desk: Desk, concerns: (trial: Trial) => boolean, holdsValue: (text: string) => boolean): void {
  removeAbandonedTrials(desk)
  for (const trial of listTrials(desk)) {
    const texts = [trialPath(desk, trial.id), transcriptsPath(desk, trial.id)].map(
      (path) => readIfPresent(path)?.toString() ?? '',
    )
    if (concerns(trial) || texts.some(holdsValue)) removeTrial(desk, trial.id)
  }
}

function removeTrial(desk: Desk, id: string): void {
  for (const path of [transcriptsPath(desk, id), trialPath(desk, id)]) removeFile(path)
}

function trialPath(desk: Desk, id: string): string {
  return statePath(desk, 'trials', `${id}.json`)
}

function transcriptsPath(desk: Desk, id: string): string {
  return statePath(desk, 'trials', 'transcripts', `${id}.json`)
}
