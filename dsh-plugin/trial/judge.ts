import { readdirSync, statSync } from 'node:fs'
import { join, relative } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import {
  type Check,
  gradingPrompt,
  MODEL_CALL_SECONDS,
  readGrades,
  RunJob,
  VERIFY_SECONDS,
  withoutSide,
} from '../../core/features/evidence/index.ts'
import { cutMiddle, prepareTurn, type SavedTurn } from '../../core/features/learning/index.ts'
import { readSmallText } from '../../core/library/references/disk.ts'
import type { Route } from '../../core/library/sessions/events.ts'
import type { Turn } from '../../core/library/sessions/turn.ts'
import { isLocalEntry } from '../../core/library/skills/resources.ts'
import { listFolder } from '../../core/store/files.ts'
import { maskJson } from '../../core/text/secrets/mask-json.ts'
import { maskSecrets } from '../../core/text/secrets/mask.ts'
import type { Context } from '../dsh-versions/dsh-types.ts'
import { runInShell } from '../dsh-versions/services.ts'
import { askModel } from '../runtime/model-call.ts'

type TaskJob = Extract<RunJob, { type: 'task' }>

const MAX_REPLY_TOKENS = 4096
const RETRY_MS = 5000
const SHOWN_FILES = 40
const SHOWN_CHARS = 30_000
const CHARS_OF_A_FILE = 8000
const CHARS_OF_OUTPUT = 2000

/** The command may run code that the agent wrote, so it runs in the same sandbox. */
export async function verify(ctx: Context, { folder, casesFolder }: TaskJob, command: string): Promise<Check> {
  const request = { command, workdir: join(folder, 'work'), timeoutMs: 1000 * VERIFY_SECONDS, env: { SKILL_EVALS: casesFolder } }
  const { exitCode, timedOut, stdout, stderr } = await runInShell(ctx, request)
  if (timedOut || exitCode === null) throw new Error(`The verify command did not end by itself within ${VERIFY_SECONDS} seconds.`)
  const output = cutMiddle(maskSecrets(`${stdout.text}\n${stderr.text}`.trim()), CHARS_OF_OUTPUT)
  return { text: command, passed: exitCode === 0, evidence: `Exit code ${exitCode}.\n${output}`.trim() }
}

export async function grade(
  ctx: Context,
  route: Route,
  job: TaskJob,
  run: { turn: Turn; secrets: string[]; startedAt: number },
): Promise<Check[]> {
  const { assertions, expectedOutput } = job
  const files = maskJson(changedFiles(join(job.folder, 'work'), run.startedAt), run.secrets)
  const blinded = withoutSide(run.turn, listFolder(join(job.folder, 'skills')))
  const prompt = gradingPrompt({ turn: maskedTurn(blinded, run.secrets), files, assertions, expectedOutput })
  const checks =
    readGrades(await askOnce(ctx, route, prompt), assertions) ?? readGrades(await askOnce(ctx, route, prompt), assertions)
  if (!checks) throw new Error('The grader did not pass or fail each assertion.')
  return checks
}

/** Throws if the model fails. A busy model gets one more try. */
export async function askOnce(ctx: Context, route: Route, { system, user }: { system: string; user: string }): Promise<string> {
  const call = { system, prompt: user, maxTokens: MAX_REPLY_TOKENS, timeoutMs: (1000 * MODEL_CALL_SECONDS) / 2 }
  const first = await askModel(ctx, route, call)
  const reply = first.finish === 'busy' ? await sleep(RETRY_MS).then(() => askModel(ctx, route, call)) : first
  if ('message' in reply) throw new Error(reply.message)
  return reply.text
}

export function maskedTurn({ request, steps, answer }: Turn, secrets: string[]): SavedTurn {
  return prepareTurn({ sessionId: '', turn: 1, earlier: [], loaded: [], request, steps, answer }, secrets)
}

/** Goes by the files' times. Asking git would run whatever commands the agent has put into the copy's git settings. */
function changedFiles(workspace: string, since: number): { path: string; text: string }[] {
  const walk = (folder: string): string[] =>
    readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.name !== '.git' && !isLocalEntry(folder, entry))
      .flatMap((entry) => (entry.isDirectory() ? walk(join(folder, entry.name)) : entry.isFile() ? join(folder, entry.name) : []))
  const changed = walk(workspace).filter((path) => statSync(path).ctimeMs >= since)
  const room = Math.min(CHARS_OF_A_FILE, SHOWN_CHARS / Math.min(changed.length, SHOWN_FILES))
  const shown = changed.slice(0, SHOWN_FILES).map((path) => {
    const text = readSmallText(path)
    const isText = text !== undefined && !text.includes('\0')
    return {
      path: relative(workspace, path),
      text: isText ? cutMiddle(maskSecrets(text), room) : `[Not shown: ${statSync(path).size} bytes.]`,
    }
  })
  return changed.length > SHOWN_FILES
    ? [...shown, { path: '…', text: `[${changed.length - SHOWN_FILES} more files are not shown.]` }]
    : shown
}
