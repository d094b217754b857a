import { randomUUID } from 'node:crypto'
import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { tempDir, type TestHome, writeFile } from '../home.ts'
import { type RunningProcess, startProcess } from '../process.ts'
import { projectPath } from '../project.ts'
import { commandOf, currentHost, type Host } from './hosts.ts'
import type { ScriptedModel } from './model.ts'

export interface DshOptions {
  home: TestHome
  model: ScriptedModel
  /** Without it, the one that the suite runs on. */
  host?: Host
  /**
   * How the built plugin is mounted: by its `file` (the default), as a `package`, which adds its browser half,
   * or `none` for stock DSH and for whatever is installed in the home.
   */
  mount?: 'file' | 'package' | 'none'
  /** The options on the plugin's row. */
  config?: Record<string, unknown>
  /** More entries of a `cordis.patch.yml`. */
  patches?: object[]
  env?: Record<string, string>
  cwd?: string
}

/** Sends all of DSH's traffic to the scripted model. */
export function scriptedEnv(model: ScriptedModel): Record<string, string> {
  return { DSH_TELEMETRY_DISABLED: '1', DEEPSEEK_API_KEY: 'scripted', DEEPSEEK_BASE_URL: model.url, DEEPSEEK_SEARCH_BASE_URL: model.url }
}

/** A patch that mounts another plugin. Its file must be outside the checkout, or DSH 0.2 takes it for a part of our package. */
export function pluginPatch(id: string, source: string, config?: object): object {
  return { insert: [{ id, name: writeFile(join(tempDir(), `${id}.mjs`), source), config }] }
}

/** Another author's plugin, with skills that are no files, a tool where `tool` names one, and the command `/unload`. */
export function otherPlugin(config?: { tool: string }): object {
  return pluginPatch('other', readFileSync(projectPath('test/fixtures/search/other-plugin.mjs'), 'utf8'), config)
}

function linkPackage(home: TestHome): string {
  const link = join(home.dshHome, 'node_modules/dsh-skill-desk')
  mkdirSync(dirname(link), { recursive: true })
  if (!existsSync(link)) symlinkSync(projectPath(), link, 'junction')
  return 'dsh-skill-desk'
}

function pluginPatches({ home, mount = 'file', config }: DshOptions): object[] {
  if (mount === 'none') return []
  const name = mount === 'file' ? projectPath('dist/plugin.js') : linkPackage(home)
  return [{ insert: [{ id: 'skill-desk', name, config }] }]
}

export function launchDsh(profile: string, args: string[], options: DshOptions, stdin?: 'pipe'): RunningProcess {
  const { home, model, host = currentHost(), patches = [], env, cwd = home.workspace } = options
  const patchFile = writeFile(join(home.dir, 'patches', `${randomUUID()}.yml`), JSON.stringify([...pluginPatches(options), ...patches]))
  const [command, ...launcher] = [...commandOf(host), '--profile', profile, '--patch', patchFile]
  return startProcess(command, [...launcher, ...args], { cwd, stdin, env: { ...home.env, ...sandboxEnv(home), ...scriptedEnv(model), ...env } })
}

/** Bubblewrap hides /tmp, and with it a checkout there, from the code that DSH runs. With one that fails, DSH takes its other sandbox. */
export function sandboxEnv(home: TestHome): Record<string, string> {
  if (!projectPath().startsWith('/tmp/')) return {}
  const failing = writeFile(join(home.dir, 'no-bubblewrap/bwrap'), '#!/bin/sh\nexit 1\n')
  chmodSync(failing, 0o755)
  return { PATH: `${dirname(failing)}:${home.env.PATH}` }
}
