import { addAbortListener } from 'node:events'
import type { SkillDefinition, SkillProvider, SkillSummary, SkillViewOptions } from '@deepseek-ai/dsh-skill'
import type { Desk } from '../../core/store/desk.ts'
import type { Context } from './dsh-types.ts'

/** The options that DSH's file provider keeps as fields. */
interface FileProvider {
  includeDefaultRoots?: unknown
  customSkillDirs?: unknown[]
  dshHome?: unknown
  agentsHome?: unknown
  bundledSkillDir?: unknown
}

interface Layer {
  providers: { values(): Iterable<{ provider: SkillProvider & FileProvider }> }
  runtime: Map<string, SkillDefinition>
}

export interface ProvidedSkill extends SkillSummary {
  readBody(signal: AbortSignal): Promise<string | undefined>
}

/** Rejects when the signal aborts, even if a provider ignores it. */
function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted()
    const listening = signal && addAbortListener(signal, () => reject(signal.reason as Error))
    void work.then(resolve, reject).finally(() => listening?.[Symbol.dispose]())
  })
}

async function listProvider(provider: SkillProvider, lookup: SkillViewOptions): Promise<ProvidedSkill[]> {
  const list = await untilAborted(Promise.resolve(provider.list(lookup)), lookup.signal)
  if ('complete' in list && !list.complete) throw new Error('The list is incomplete.')
  return ('candidates' in list ? list.candidates : list).map((candidate) => ({
    ...candidate,
    readBody: async (signal) =>
      (await untilAborted(Promise.resolve(provider.get(candidate, { ...lookup, signal })), signal))?.content,
  }))
}

function readsUsualRoots(provider: FileProvider, { dshHome, agentsHome, bundledRoot }: Desk): boolean {
  return (
    provider.customSkillDirs?.length === 0 &&
    provider.dshHome === dshHome &&
    provider.agentsHome === agentsHome &&
    provider.bundledSkillDir === bundledRoot
  )
}

/**
 * The skills that an agent gets from other plugins. The registry's own list would read every skill file first, and it has no
 * public way to leave a provider out, so this reads its layers as DSH 0.1 and 0.2 keep them. It gives `undefined` for any other
 * layout, and if a provider fails. The caller must then ask the registry.
 */
export async function skillsOfOtherProviders(
  ctx: Context,
  desk: Desk,
  lookup: SkillViewOptions,
): Promise<ProvidedSkill[] | undefined> {
  try {
    const { layers } = ctx.skills as unknown as { layers: { global: Layer; chainLayers(scope: unknown): Layer[] } }
    const visible = [layers.global, ...layers.chainLayers(lookup.scope)]
    const providers = visible.flatMap((layer) => Array.from(layer.providers.values(), ({ provider }) => provider))
    const ofFiles = providers.filter(({ includeDefaultRoots }) => includeDefaultRoots === true)
    if (ofFiles.length === 0 || !ofFiles.every((provider) => readsUsualRoots(provider, desk))) return undefined
    const lists = await Promise.all(providers.filter((each) => !ofFiles.includes(each)).map((each) => listProvider(each, lookup)))
    const registered = visible.flatMap(({ runtime }) => [...runtime.values()])
    return [...registered.map((skill) => ({ ...skill, readBody: () => Promise.resolve(skill.content) })), ...lists.flat()]
  } catch {
    return undefined
  }
}
