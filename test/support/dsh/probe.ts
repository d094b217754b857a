import { readFileSync } from 'node:fs'
import type { Profiler } from 'node:inspector'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { WebSession } from './web.ts'
import type { TestHome } from '../home.ts'
import { projectPath } from '../project.ts'
import { pluginPatch } from './launch.ts'

export function probePatches(home: TestHome): object[] {
  return [pluginPatch('probe', readFileSync(projectPath('test/fixtures/probe-plugin.mjs'), 'utf8'), { memoryFile: join(home.dir, 'memory') })]
}

/** The peak resident memory of the last DSH that exited in this home. */
export function peakMemoryAtExit(home: TestHome): number {
  return Number(readFileSync(join(home.dir, 'memory'), 'utf8'))
}

export async function peakMemory(session: WebSession): Promise<number> {
  return Number((await session.command('/probe memory')).text)
}

/** The longest that DSH's event loop stands still during `work`, in milliseconds, whoever holds it. */
export async function longestStall(session: WebSession, work: () => Promise<unknown>): Promise<number> {
  await session.command('/probe stall')
  await work()
  return Number((await session.command('/probe stall')).text)
}

/** What DSH's heap holds after a collection, in bytes. */
export async function keptMemory(session: WebSession): Promise<number> {
  return Number((await session.command('/probe heap')).text)
}

/** The milliseconds of DSH's main thread that the plugin takes during `work`. */
export async function ownTimeOf(home: TestHome, session: WebSession, work: () => Promise<unknown>): Promise<number> {
  const file = join(home.dir, 'profile.json')
  await session.command('/probe start')
  await work()
  await session.command(`/probe stop ${file}`)
  return ownTime(JSON.parse(readFileSync(file, 'utf8')) as Profiler.Profile)
}

/** The milliseconds in which the innermost frame outside Node itself was the plugin's. */
function ownTime({ nodes, samples = [], timeDeltas = [] }: Profiler.Profile): number {
  const plugin = pathToFileURL(projectPath('dist/plugin.js')).href
  const byId = new Map(nodes.map((node) => [node.id, node]))
  const parents = new Map(nodes.flatMap(({ id, children = [] }) => children.map((child) => [child, id])))
  const isOurs = (id: number | undefined): boolean => {
    const url = id === undefined ? undefined : byId.get(id)!.callFrame.url
    return url !== undefined && (url.startsWith('file:') ? url === plugin : isOurs(parents.get(id!)))
  }
  return samples.reduce((sum, id, index) => sum + (isOurs(id) ? timeDeltas[index + 1] ?? 0 : 0), 0) / 1000
}
