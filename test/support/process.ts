import { type ChildProcess, spawn } from 'node:child_process'
import { waitFor } from './wait.ts'

export interface Exit {
  code: number | null
  stdout: string
  stderr: string
}

export interface RunningProcess {
  child: ChildProcess
  exit: Promise<Exit>
  /** Both streams so far. */
  output(): string
  /** Resolves with the first group of `pattern` once it is printed, and rejects if the process ends first. */
  printed(pattern: RegExp): Promise<string>
  /** Signals the process and its children, and waits for its end. */
  stop(signal?: NodeJS.Signals): Promise<Exit>
}

export interface ProcessOptions {
  cwd?: string
  env?: NodeJS.ProcessEnv
  stdin?: 'ignore' | 'pipe'
}

const running = new Set<ChildProcess>()

function signalGroup(child: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (child.pid) process.kill(-child.pid, signal)
  } catch {
    // The group has ended already.
  }
}

process.prependOnceListener('exit', () => running.forEach((child) => signalGroup(child, 'SIGKILL')))
// Children have their own process groups, which a terminal's Ctrl+C does not reach.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(130))

/** Starts a program that cannot outlive this process. */
export function startProcess(command: string, args: string[], options: ProcessOptions = {}): RunningProcess {
  const child = spawn(command, args, { ...options, detached: true, stdio: [options.stdin ?? 'ignore', 'pipe', 'pipe'] })
  const streams = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr'] as const) child[name].setEncoding('utf8').on('data', (text) => { streams[name] += text })
  running.add(child)
  const exit = new Promise<Exit>((resolve, reject) => {
    child.once('error', reject).once('close', (code) => resolve({ code, ...streams }))
  }).finally(() => running.delete(child))
  const output = (): string => streams.stdout + streams.stderr

  return {
    child, exit, output,
    async printed(pattern) {
      await waitFor(`${pattern} from ${args[0]}`, () => pattern.test(output()) || !running.has(child), 180_000)
      const found = pattern.exec(output())
      if (!found) throw new Error(`${args[0]} ended before it printed ${pattern}:\n${output()}`)
      return found[1] ?? found[0]
    },
    stop(signal = 'SIGTERM') {
      if (running.has(child)) signalGroup(child, signal)
      return exit
    },
  }
}

/** Runs a program to its end and returns its standard output. Any status but 0 is an error. */
export async function runChecked(command: string, args: string[], options?: ProcessOptions): Promise<string> {
  const { code, stdout, stderr } = await startProcess(command, args, options).exit
  if (code !== 0) throw new Error(`${[command, ...args].join(' ')} exited with ${code}:\n${stdout}${stderr}`)
  return stdout
}
