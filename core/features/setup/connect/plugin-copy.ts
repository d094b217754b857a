import { lstatSync, readdirSync, readFileSync, rmdirSync, unlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import * as z from 'zod/mini'
import { VERSION } from '../../../base/version.ts'
import type { Desk } from '../../../store/desk.ts'
import { isLink, readIfPresent, removeTree, writeAtomically } from '../../../store/files.ts'
import { PACKAGE_NAME, PATCH_FILE } from './names.ts'

const PLUGIN_CODE = ['dist/background-preload.cjs', 'dist/masking-thread.cjs', 'dist/plugin.js', 'dist/web-client.js']
/** What DSH Web's Plugins page shows. */
const PAGE_FILES = ['locale/en.json', 'locale/zh.json', 'media/icon.png']
/** package.json is written last, because DSH takes it as the sign that the copy is complete. */
const PLUGIN_FILES = [
  ...PLUGIN_CODE,
  ...PAGE_FILES,
  'dist/dictionary.json',
  'dist/third-party-licences.txt',
  PATCH_FILE,
  'package.json',
]
/** The copy's patch file is empty. Connect's row runs the copy, so a profile that lists it must not get a second row. */
const NO_ROWS = Buffer.from('[]\n')

const Manifest = z.object({ version: z.string() })

/**
 * The folder of Connect's copy of the package. Node resolves it by name from every profile, which DSH Web needs in order to serve
 * the browser code. It also survives when the extension's own folder is removed.
 */
export function copyFolder(desk: Desk): string {
  return join(desk.dshHome, 'node_modules', PACKAGE_NAME)
}

/** The version of the package in `folder`, or `undefined` if it has no valid package.json. */
export function versionIn(folder: string): string | undefined {
  try {
    return Manifest.parse(JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))).version
  } catch {
    return undefined
  }
}

/** Whether a copy exists and is an older release than the package in `source`, or a different build of the same release. */
export function isCopyOutdated(desk: Desk, source: string): boolean {
  const folder = copyFolder(desk)
  const order = versionIn(folder)?.localeCompare(VERSION, 'en', { numeric: true })
  // A link leads to someone's checkout, which differs on purpose.
  return order === -1 || (order === 0 && !isLink(folder) && differingFiles(folder, source, PLUGIN_CODE).length > 0)
}

/** Copies the plugin from the package in `source`, and returns whether anything changed. */
export function writeCopy(desk: Desk, source: string): boolean {
  const folder = copyFolder(desk)
  // Writing through a link would change someone's checkout.
  if (isLink(folder)) unlinkSync(folder)
  const outdated = differingFiles(folder, source, PLUGIN_FILES)
  for (const { path, bytes } of outdated) writeAtomically(path, bytes)
  return outdated.length > 0
}

function differingFiles(folder: string, source: string, files: string[]): { path: string; bytes: Buffer }[] {
  return files
    .map((file) => ({ path: join(folder, file), bytes: file === PATCH_FILE ? NO_ROWS : readFileSync(join(source, file)) }))
    .filter(({ path, bytes }) => !readIfPresent(path)?.equals(bytes))
}

/** Returns whether there was a copy. */
export function removeCopy(desk: Desk): boolean {
  const folder = copyFolder(desk)
  if (!lstatSync(folder, { throwIfNoEntry: false })) return false
  removeTree(folder)
  if (readdirSync(dirname(folder)).length === 0) rmdirSync(dirname(folder))
  return true
}
