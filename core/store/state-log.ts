import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import type * as z from 'zod/mini'
import { collectInSlices } from '../base/slices.ts'
import type { Desk } from './desk.ts'
import { PRIVATE_FILE, PRIVATE_FOLDER, readIfPresent, unlessMissing, writeAtomically } from './files.ts'
import { decodeState, encodeState } from './state-file.ts'

/** Appends one JSON line; safe across processes. Past `maxBytes` the log is rotated, and one older part is kept. */
export function appendToLog(desk: Desk, path: string, value: object, maxBytes = Infinity): void {
  mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER })
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > maxBytes) unlessMissing(() => renameSync(path, olderPartOf(path)))
  // The line break comes first, so that a line torn by a crash cannot swallow the next one.
  appendFileSync(path, `\n${encodeState(desk, value, 0).trimEnd()}`, { mode: PRIVATE_FILE })
}

/** The valid lines of a log, oldest first. */
export function readLog<T>(desk: Desk, path: string, schema: z.ZodMiniType<T>): T[] {
  return [olderPartOf(path), path].flatMap((part) => [...parseLog(desk, readIfPresent(part)?.toString() ?? '', schema, part)])
}

/** Differs after any append, rotation or erasure. */
export function stampOfLog(path: string): string {
  const parts = [olderPartOf(path), path].map((part) => unlessMissing(() => statSync(part)))
  return JSON.stringify([path, ...parts.map((stats) => stats && [stats.ino, stats.size, stats.ctimeMs])])
}

export function* parseLog<T>(desk: Desk, text: string, schema: z.ZodMiniType<T>, origin: string): Generator<T> {
  for (const line of text.split('\n')) {
    const value = line ? decodeState(desk, line, schema, origin) : undefined
    if (value !== undefined) yield value
  }
}

/** Makes a reader for logs that only grow. It parses only the lines added since its last call, and yields to the event loop. */
export function growingLogReader<T>(schema: z.ZodMiniType<T>): (desk: Desk, paths: string[]) => Promise<T[]> {
  const parsed = new Map<string, { text: string; lines: T[] }>()
  return async (desk, paths) => {
    const logs: T[][] = []
    for (const path of paths) {
      const text = readIfPresent(path)?.toString() ?? ''
      const earlier = parsed.get(path)
      const known = earlier && text.startsWith(earlier.text) ? earlier : { text: '', lines: [] }
      const lines = known.lines.concat(await collectInSlices(parseLog(desk, text.slice(known.text.length), schema, path)))
      parsed.set(path, { text, lines })
      logs.push(lines)
    }
    return ([] as T[]).concat(...logs)
  }
}

/** Erases the lines whose raw text matches, including half-written lines. */
export function eraseFromLog(path: string, matches: (line: string) => boolean): void {
  for (const part of [olderPartOf(path), path]) {
    const lines = readIfPresent(part)?.toString().split('\n')
    if (lines?.some(matches)) writeAtomically(part, lines.filter((line) => !matches(line)).join('\n'), { mode: PRIVATE_FILE })
  }
}

function olderPartOf(path: string): string {
  return `${path}.1`
}
