import { join, win32 } from 'node:path'
import * as z from 'zod/mini'
import { t } from '../base/messages.ts'
import { Refusal } from '../base/refusal.ts'
import { setAside } from './damaged.ts'
import type { Desk } from './desk.ts'
import { listFolder, PRIVATE_FILE, readIfPresent, writeAtomically } from './files.ts'
import { ID_NAME } from './ids.ts'
import { fromStoredPath, toStoredPath } from './paths.ts'

const FORMAT_VERSION = 1

/** Accepts Windows and POSIX paths, as a home may move between systems. A relative path would depend on the working folder. */
export const AbsolutePath = z.string().check(z.refine((path) => win32.isAbsolute(path)))

/** The JSON of a state file. Every string under a key named `path` is stored relative to the home. */
export function encodeState(desk: Desk, value: object, indent = 2): string {
  const portable = (key: string, item: unknown): unknown =>
    key === 'path' && typeof item === 'string' ? toStoredPath(desk, item) : item
  return `${JSON.stringify({ format: FORMAT_VERSION, ...value }, portable, indent)}\n`
}

/** Returns `undefined` if the text is not a valid state file. Refuses text from a newer release. */
export function decodeState<T>(desk: Desk, text: string, schema: z.ZodMiniType<T>, origin: string): T | undefined {
  let stored: unknown
  try {
    stored = JSON.parse(text)
  } catch {
    return undefined // The text is not JSON. The caller decides what to do.
  }
  const { format, ...value } = (stored ?? {}) as { format?: unknown }
  if (typeof format === 'number' && format > FORMAT_VERSION) {
    throw new Refusal(
      'newer-format',
      t('{0} was written by a newer Skill Desk (format {1}) and is left untouched. Update Skill Desk.', origin, format),
    )
  }
  restorePaths(desk, value)
  return format === FORMAT_VERSION ? schema.safeParse(value).data : undefined
}

/** Changes the value in place, because a reviver makes `JSON.parse` several times slower. */
function restorePaths(desk: Desk, parsed: object): void {
  const unvisited = [parsed as Record<string, unknown>]
  for (const value of unvisited) {
    if (typeof value.path === 'string') value.path = fromStoredPath(desk, value.path)
    for (const item of Object.values(value)) if (typeof item === 'object' && item) unvisited.push(item as Record<string, unknown>)
  }
}

/** Reads a state file. One that does not fit `schema` is set aside in `damaged/` and reads as absent. */
export function readState<T>(desk: Desk, path: string, schema: z.ZodMiniType<T>): T | undefined {
  const bytes = readIfPresent(path)
  if (!bytes) return undefined
  const value = decodeState(desk, new TextDecoder().decode(bytes), schema, path)
  // The second read avoids setting aside a valid file that another process has just written.
  if (value === undefined && readIfPresent(path)?.equals(bytes)) setAside(desk, path)
  return value
}

/** Every state file of a folder that is named by an id, in name order. */
export function readStates<T>(desk: Desk, folder: string, schema: z.ZodMiniType<T>): T[] {
  return listFolder(folder, ID_NAME).flatMap((name) => readState(desk, join(folder, name), schema) ?? [])
}

export function writeState(desk: Desk, path: string, value: object, { durable = true } = {}): void {
  writeAtomically(path, encodeState(desk, value), { mode: PRIVATE_FILE, durable })
}
