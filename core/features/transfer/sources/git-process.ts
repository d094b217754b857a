// Runs the person's own git, so that their keys and proxies work, in a throwaway repository that has no work tree.
import { type ChildProcess, spawn } from 'node:child_process'
import { mkdtempSync, readdirSync, statSync } from 'node:fs'
import { devNull, tmpdir } from 'node:os'
import { join } from 'node:path'
import { MAX_DOWNLOAD_BYTES } from '../../../base/limits.ts'
import { t } from '../../../base/messages.ts'
import { errnoOf, Refusal } from '../../../base/refusal.ts'
import { removeTree, unlessMissing } from '../../../store/files.ts'
import type { GitAddress } from './git-address.ts'
import type { SourceOptions } from './source-file.ts'

const DEFAULT_SILENCE_SECONDS = 30
const MAX_RUN_MS = 10 * 60_000
const WATCH_MS = 200
const HAS_PROCESS_GROUPS = process.platform !== 'win32'

const SETTINGS = [
  `core.hooksPath=${devNull}`,
  'core.fsmonitor=false',
  'credential.interactive=false',
  'protocol.ext.allow=never',
  'core.fsync=none',
  'gc.auto=0',
  'maintenance.auto=false',
  // One pack is far quicker to write and to measure than thousands of files.
  'fetch.unpackLimit=1',
].flatMap((setting) => ['-c', setting])

const NO_PROMPTS = { GIT_TERMINAL_PROMPT: '0', GIT_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never' }
/** Inside a git hook, these point at the person's own repository. */
const REPOSITORY_VARIABLE =
  /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|NAMESPACE|SHALLOW_FILE|QUARANTINE_PATH|\w*OBJECT_DIRECTOR\w+)$/

/** Git ended with an error. `output` is what it printed. */
export class GitFailure extends Refusal {
  readonly output: string

  constructor({ source }: GitAddress, printed: string) {
    const output = printed.replace(/(?<=:\/\/)[^/\s]*@/g, '')
    super('not-found', explain(source, output))
    this.output = output
  }
}

function explain(source: string, output: string): string {
  if (/could not read (?:Username|Password)|Authentication failed|Permission denied \(/.test(output))
    return t(
      '{0} does not exist, or it is private and git has no credentials for it. Check that "git clone" works without asking.',
      source,
    )
  if (output.includes('Host key verification failed'))
    return t('SSH does not know the host of {0}. Connect to it once in a terminal, and try again.', source)
  const cause =
    /^(?:fatal|error|ssh): (.+)/m.exec(output)?.[1] ??
    output
      .trim()
      .split(/[\r\n]/)
      .at(-1)!
  return t('git could not read {0}: {1}', source, cause.trim().slice(0, 300))
}

export class GitProcesses {
  /** Replace these to give later commands another signal. */
  options: SourceOptions
  readonly #address: GitAddress
  readonly #folder = mkdtempSync(join(tmpdir(), 'skill-desk-git-'))
  readonly #running = new Set<ChildProcess>()

  constructor(address: GitAddress, options: SourceOptions) {
    this.#address = address
    this.options = options
    process.once('exit', this.close)
  }

  /** Stops git and removes all that it wrote. */
  readonly close = (): void => {
    process.off('exit', this.close)
    for (const child of this.#running) stop(child)
    removeTree(this.#folder)
  }

  /** Returns what the command prints. It is stopped if it stalls, or if it downloads or prints more than the limit. */
  async run(
    args: string[],
    { input = '', onStatus }: { input?: string; onStatus?: (text: string) => void } = {},
  ): Promise<Buffer> {
    const { signal, timeoutSeconds = DEFAULT_SILENCE_SECONDS, maxDownloadBytes = MAX_DOWNLOAD_BYTES } = this.options
    const { source } = this.#address
    signal?.throwIfAborted()
    const child = this.#start(args)
    const chunks: Buffer[] = []
    const startedAt = performance.now()
    let [status, printed, downloaded, heardAt] = ['', 0, 0, startedAt]
    let refusal: Refusal | undefined
    const end = (reason?: Refusal): void => {
      refusal ??= reason
      stop(child)
    }
    const tooLarge = (): Refusal =>
      new Refusal(
        'limit',
        t(
          '{0} is larger than the {1} MB limit for a repository. Clone it yourself, and import the folder of its skills.',
          source,
          Math.round(maxDownloadBytes / 2 ** 20),
        ),
      )
    const watch = (): void => {
      const [now, size] = [performance.now(), sizeOfTree(join(this.#folder, 'objects'))]
      if (size !== downloaded) [downloaded, heardAt] = [size, now]
      if (size > maxDownloadBytes) end(tooLarge())
      else if (now - heardAt > timeoutSeconds * 1000)
        end(new Refusal('busy', t('{0} did not answer for {1} seconds.', source, timeoutSeconds)))
      else if (now - startedAt > MAX_RUN_MS) end(new Refusal('busy', t('{0} took longer than the limit of 10 minutes.', source)))
    }
    const abort = (): void => end()
    const timer = setInterval(watch, WATCH_MS)
    signal?.addEventListener('abort', abort)
    child.stdout!.on('data', (chunk: Buffer) => {
      heardAt = performance.now()
      if ((printed += chunk.length) > MAX_DOWNLOAD_BYTES) end(tooLarge())
      else chunks.push(chunk)
    })
    child.stderr!.setEncoding('utf8').on('data', (text: string) => {
      heardAt = performance.now()
      status = (status + text).slice(-4000)
      onStatus?.(text)
    })
    // If git ends before it has read its input, its exit code tells why.
    child.stdin!.on('error', () => undefined).end(input)
    try {
      const code = await new Promise((resolve, reject) => child.on('close', resolve).on('error', reject))
      signal?.throwIfAborted()
      if (refusal) throw refusal
      if (args[0] === 'fetch' && sizeOfTree(join(this.#folder, 'objects')) > maxDownloadBytes) throw tooLarge()
      if (code !== 0) throw new GitFailure(this.#address, status)
      return Buffer.concat(chunks)
    } catch (error) {
      if (errnoOf(error) !== 'ENOENT') throw error
      throw new Refusal(
        'not-found',
        t('git is not installed, or not on the PATH. Install it, or download the repository as a zip and import that.'),
      )
    } finally {
      clearInterval(timer)
      signal?.removeEventListener('abort', abort)
      this.#running.delete(child)
    }
  }

  #start(args: string[]): ChildProcess {
    const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name))
    const child = spawn('git', [...SETTINGS, `--git-dir=${this.#folder}`, ...args], {
      cwd: this.#folder,
      // We read git's messages, so they must be in English.
      env: { ...Object.fromEntries(inherited), ...NO_PROMPTS, LC_ALL: 'C', GIT_LITERAL_PATHSPECS: '1' },
      // In a session of its own, ssh has no terminal to ask on, and git can be stopped together with its helpers.
      detached: HAS_PROCESS_GROUPS,
      windowsHide: true,
    })
    this.#running.add(child)
    return child
  }
}

function stop(child: ChildProcess): void {
  if (child.pid === undefined) return
  try {
    if (HAS_PROCESS_GROUPS) process.kill(-child.pid, 'SIGKILL')
    else spawn('taskkill', ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true }).on('error', () => child.kill())
  } catch {
    // It has ended already.
  }
  // A helper that outlives git would keep these open.
  child.stdout?.destroy()
  child.stderr?.destroy()
}

function sizeOfTree(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats?.isDirectory()) return stats?.size ?? 0
  return (unlessMissing(() => readdirSync(path)) ?? []).reduce((sum, name) => sum + sizeOfTree(join(path, name)), 0)
}
