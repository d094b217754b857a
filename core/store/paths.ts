import { realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path'
import type { Desk } from './desk.ts'

const HOME_PREFIX = '$DSH_HOME/'
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i

export function isInside(folder: string, path: string): boolean {
  const rest = relative(folder, path)
  return rest !== '..' && !rest.startsWith(`..${sep}`) && !isAbsolute(rest)
}

/** Whether two paths are the same after links are resolved. Neither path needs to exist. */
export function isSameRealPath(a: string, b: string): boolean {
  return a === b || realPathOf(a) === realPathOf(b)
}

/** Resolves the links in the part of `path` that exists. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    return path === dirname(path) ? path : join(realPathOf(dirname(path)), basename(path))
  }
}

/** VS Code writes a Windows drive as `c:`, most other programs as `C:`. Paths are compared as text, so we always use `C:`. */
export function withCapitalDrive(path: string): string {
  return path.replace(/^[a-z]:/, (drive) => drive.toUpperCase())
}

/** The folders that a `/`-separated relative path lies in, outermost first. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))
}

/** Whether `name` can be one file or folder name on Linux, macOS and Windows alike. */
export function isPortableName(name: string): boolean {
  return name !== '' && !/[\p{Cc}<>:"/\\|?*]|[. ]$/u.test(name) && !WINDOWS_DEVICE.test(name) && Buffer.byteLength(name) <= 255
}

/** Whether a `/`-separated path stays inside the folder that it is joined to, on every system. */
export function isPortablePath(path: string): boolean {
  return path.split('/').every(isPortableName)
}

/** Paths under the DSH home are stored relative to it, so that they stay valid if the home is moved or restored. */
export function toStoredPath(desk: Desk, given: string): string {
  const path = withCapitalDrive(given)
  const home = desk.dshHome + sep
  return path.startsWith(home) ? HOME_PREFIX + path.slice(home.length).replaceAll(sep, '/') : path
}

export function fromStoredPath(desk: Desk, stored: string): string {
  return stored.startsWith(HOME_PREFIX) ? join(desk.dshHome, stored.slice(HOME_PREFIX.length)) : withCapitalDrive(stored)
}
