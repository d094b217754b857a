import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { type TestHome, writeFile } from '../home.ts'
import { type RunningProcess, startProcess } from '../process.ts'
import { projectPath } from '../project.ts'
import type { ScriptedModel } from './model.ts'

export const DSH_PATH = projectPath('node_modules/@deepseek-ai/dsh/lib/bin.js')

export interface DshOptions {
  home: TestHome
  model: ScriptedModel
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

function linkPackage(home: TestHome): string {
  const link = join(home.dshHome, 'profiles/node_modules/dsh-skill-desk')
  mkdirSync(dirname(link), { recursive: true })
  if (!existsSync(link)) symlinkSync(projectPath(), link, 'junction')
  return 'dsh-skill-desk'
}

function pluginPatches({ home, mount = 'file', config }: DshOptions): object[] {
  if (mount === 'none') return []
  const name = mount === 'file' ? projectPath('dist/plugin.js') : linkPackage(home)
  return [{ insert: [{ id: 'skill-desk', name, config }] }]
}

export function launchDsh(profile: string, args: string[], options: DshOptions): RunningProcess {
  const { home, model, patches = [], env, cwd = home.workspace } = options
  const patchFile = writeFile(join(home.dir, 'patches', `${randomUUID()}.yml`), JSON.stringify([...pluginPatches(options), ...patches]))
  const launcher = [DSH_PATH, '--profile', profile, '--patch', patchFile]
  return startProcess(process.execPath, [...launcher, ...args], { cwd, env: { ...home.env, ...scriptedEnv(model), ...env } })
}
