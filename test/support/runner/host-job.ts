import { homeAt, type TestHome } from '../home.ts'
import type { Selection } from './run-mocha.ts'

/** What the runner hands to the extension host, in the variable `HOST_TEST_JOB`. */
export interface HostJob extends Selection {
  homeDir: string
  /** The host has no console that the runner can read, so it reports through these files. */
  logPath: string
  tallyPath: string
}

export function hostJob(): HostJob {
  return JSON.parse(process.env.HOST_TEST_JOB!) as HostJob
}

/** For specs inside the extension host: the home that the editor runs on. Its workspace is the open folder. */
export function hostHome(): TestHome {
  return homeAt(hostJob().homeDir)
}
