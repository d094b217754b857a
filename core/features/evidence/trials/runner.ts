// Starts a throwaway DSH for each run of a trial.
import { join } from 'node:path'
import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { t } from '../../../base/messages.ts'
import { Refusal } from '../../../base/refusal.ts'
import { toLine } from '../../../library/activity/activity.ts'
import { readLastRun } from '../../../library/activity/plugin-status.ts'
import type { VersionFiles } from '../../../library/skills/file-lists.ts'
import { type Desk, statePath } from '../../../store/desk.ts'
import { PRIVATE_FILE, readIfPresent, writeAtomically } from '../../../store/files.ts'
import { newId } from '../../../store/ids.ts'
import { CASES_FOLDER } from '../../../text/cases.ts'
import { maskSecrets } from '../../../text/secrets/mask.ts'
import { modelPatchOf, PATCH_FILE } from '../../setup/index.ts'
import type { WholeSkill } from '../subject/subject.ts'
import { removeAbandonedTrials, removeTrialFolder, stopRun } from './clean-up.ts'
import { environmentOfRun } from './environment.ts'
import { findDsh } from './find-dsh.ts'
import { MODEL_CALL_SECONDS, RunJob, RunReport, unfinishedReport, VERIFY_SECONDS } from './job.ts'
import { copyForRun, copyProject, type ProjectCopy } from './project-copy.ts'
import { isRacedStart } from './raced-start.ts'
import { writeFileCopy, writeSkillCopy } from './run-files.ts'
import { patchOfRun } from './run-patch.ts'

/** Runs mostly wait for the model, so more than this many would only meet its rate limit. */
const PARALLEL_RUNS = Math.min(4, 2 * availableParallelism())
const START_SECONDS = 60
const KEPT_ERROR_CHARS = 20_000
const MOST_STARTS = 3

export interface RunnerOptions {
  /** The folder of Skill Desk's package. */
  packageFolder: string
  signal: AbortSignal
}

type JobOf<Job> = Job extends RunJob ? Omit<Job, 'folder' | 'reportFile' | 'casesFolder'> : never

export interface Run {
  prompt: string
  skills: WholeSkill[]
  /** The files that the run starts with. Without any, it starts in a copy of `project`, or else in an empty folder. */
  files?: VersionFiles
  project?: string | undefined
  /** The skills of both sides, which the copy of the project must not have. */
  skillNames?: string[]
  /** The files of the `evals` folder, if `verify` may need them. */
  cases?: VersionFiles | undefined
  job: JobOf<RunJob>
}

export class Runner {
  private readonly desk: Desk
  private readonly signal: AbortSignal
  private readonly stopping = new AbortController()
  private readonly dsh: [string, ...string[]]
  private readonly folder: string
  private readonly settings: string
  private readonly janitor: ChildProcess
  private readonly running = new Set<number>()
  private projectCopy: Promise<ProjectCopy> | undefined
  private count = 0

  /** Gives `work` a runner, and leaves no process or folder behind, however it ends. */
  static async use<T>(desk: Desk, options: RunnerOptions, work: (runner: Runner) => Promise<T>): Promise<T> {
    const runner = new Runner(desk, options)
    try {
      return await work(runner)
    } finally {
      runner.janitor.stdin!.end()
      removeTrialFolder(runner.folder)
    }
  }

  private constructor(desk: Desk, { packageFolder, signal }: RunnerOptions) {
    // DSH sets this in its agent's shell. Its sandbox would stop the trial too, but only with an error about a folder.
    if (process.env.DSH_SHELL !== undefined)
      throw new Refusal('needs-approval', t('Only you can start a trial, so it does not start from the agent’s shell.'))
    this.desk = desk
    this.signal = AbortSignal.any([signal, this.stopping.signal])
    this.dsh = findDsh(desk)
    const modelPatch = modelPatchOf(desk, profileInUse(desk))
    const ownSettings = [PATCH_FILE, 'settings.yaml', `profiles/headless/${PATCH_FILE}`].map((path) =>
      readIfPresent(join(desk.dshHome, path)),
    )
    this.settings = [modelPatch, ...ownSettings].join('\n')
    removeAbandonedTrials(desk)
    this.folder = statePath(desk, 'trial-runs', `${process.pid}-${newId()}`)
    const janitor = [join(packageFolder, 'dist/trial-janitor.cjs'), this.folder]
    this.janitor = spawn(process.execPath, janitor, { detached: true, stdio: ['pipe', 'ignore', 'ignore'], windowsHide: true })
    this.janitor.on('error', (error) => this.stopping.abort(error)).unref()
    this.janitor.stdin!.on('error', (error) => this.stopping.abort(error))
    writeAtomically(join(this.folder, 'model.yml'), modelPatch, { mode: PRIVATE_FILE, durable: false })
    // DSH 0.2 takes a plugin file for a part of the package that holds it, so the plugin runs from a copy.
    copyFileSync(join(packageFolder, 'dist/trial-plugin.js'), join(this.folder, 'plugin.mjs'))
  }

  /** Does the runs, several at a time, and returns their reports in order. After an error it waits for every run to stop. */
  async runAll(runs: Run[], onReport: (report: RunReport, index: number) => void = () => {}): Promise<RunReport[]> {
    const reports: RunReport[] = []
    const queue = runs.entries()
    const work = async (): Promise<void> => {
      for (const [index, run] of queue) onReport((reports[index] = await this.run(run)), index)
    }
    await Promise.all(Array.from({ length: PARALLEL_RUNS }, () => work().catch((error: unknown) => this.stopping.abort(error))))
    this.signal.throwIfAborted()
    return reports
  }

  private async run(run: Run): Promise<RunReport> {
    this.signal.throwIfAborted()
    const folder = join(this.folder, 'runs', String(++this.count))
    const job = { ...run.job, folder, reportFile: join(folder, 'report.json'), casesFolder: join(this.folder, CASES_FOLDER) }
    try {
      await this.prepare(folder, run)
      for (let starts = 1; ; starts++) {
        const errors = await this.startDsh(job)
        this.signal.throwIfAborted()
        const report = readIfPresent(job.reportFile)
        if (report) return RunReport.parse(JSON.parse(report.toString()))
        if (starts === MOST_STARTS || !isRacedStart(errors) || existsSync(join(folder, 'sessions')))
          return unfinishedReport(`${t('DSH ended without a result.')} ${toLine(maskSecrets(errors), 400)}`.trim())
      }
    } finally {
      removeTrialFolder(folder)
    }
  }

  private async prepare(
    folder: string,
    { prompt, skills, files = new Map(), project, skillNames = [], cases }: Run,
  ): Promise<void> {
    if (cases && !existsSync(join(this.folder, CASES_FOLDER)))
      for (const [path, file] of cases) writeFileCopy(this.desk, file, join(this.folder, path))
    const workspace = join(folder, 'work')
    for (const name of ['home', 'tmp', 'skills']) mkdirSync(join(folder, name), { recursive: true })
    if (files.size === 0 && project !== undefined) {
      this.projectCopy ??= copyProject(project, join(this.folder, 'project'), skillNames, this.signal)
      await copyForRun(await this.projectCopy, workspace)
    }
    // DSH takes the nearest folder with a .git for the project.
    mkdirSync(join(workspace, '.git'), { recursive: true })
    for (const [path, file] of files) writeFileCopy(this.desk, file, join(workspace, path))
    for (const skill of skills) writeSkillCopy(this.desk, folder, skill)
    writeFileSync(join(folder, 'run.yml'), JSON.stringify(patchOfRun(folder, join(this.folder, 'plugin.mjs'), prompt)))
  }

  /** Resolves when DSH has exited, with the end of its error output. */
  private async startDsh(job: RunJob): Promise<string> {
    const { folder } = job
    const [program, ...launcher] = this.dsh
    const patches = [join(this.folder, 'model.yml'), join(folder, 'run.yml')].flatMap((path) => ['--patch', path])
    // The real prompt is in the patch, where DSH cannot take it for an option.
    const child = spawn(program, [...launcher, '--profile', 'headless', ...patches, 'trial'], {
      cwd: join(folder, 'work'),
      env: environmentOfRun(this.desk, folder, this.settings),
      stdio: ['pipe', 'ignore', 'pipe'],
      detached: process.platform !== 'win32',
      windowsHide: true,
    })
    await once(child, 'spawn')
    const pid = child.pid!
    let errors = ''
    child.stderr.setEncoding('utf8').on('data', (text: string) => (errors = (errors + text).slice(-KEPT_ERROR_CHARS)))
    // A DSH that fails to start does not read its input. Its error output says why.
    child.stdin.on('error', () => {}).end(JSON.stringify(job))
    const limit = AbortSignal.timeout(1000 * (START_SECONDS + job.seconds + VERIFY_SECONDS + 2 * MODEL_CALL_SECONDS))
    const stop = (): void => void stopRun(pid)
    for (const signal of [this.signal, limit]) signal.addEventListener('abort', stop)
    if (this.signal.aborted) stop()
    this.noteRunning(() => this.running.add(pid))
    await once(child, 'exit')
    this.noteRunning(() => this.running.delete(pid))
    for (const signal of [this.signal, limit]) signal.removeEventListener('abort', stop)
    child.stderr.destroy()
    return errors
  }

  private noteRunning(change: () => unknown): void {
    change()
    this.janitor.stdin!.write(`${JSON.stringify([...this.running])}\n`)
  }
}

/** The profile whose model the person uses. If that was last a headless one that names no model, it is DSH Web's. */
function profileInUse(desk: Desk): string {
  const { profile, profileName = 'web' } = readLastRun(desk) ?? {}
  const own = readIfPresent(join(desk.dshHome, 'profiles', profileName, PATCH_FILE))
  return profile === 'interactive' || own?.includes('agent-default-model') ? profileName : 'web'
}
