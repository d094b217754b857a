// DSH Web's Plugins page shows only the packages that its profile names, so Connect's copy is named there as a linked package.
// It adds no row of its own. Connect's row goes on running the plugin, which follows the page's switch.
import { readlinkSync } from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'
import * as z from 'zod/mini'
import type { Desk } from '../../../store/desk.ts'
import { isLink, readIfPresent, removeFile, writeAtomically } from '../../../store/files.ts'
import { isSameRealPath } from '../../../store/paths.ts'
import { PACKAGE_NAME } from './names.ts'
import { copyFolder } from './plugin-copy.ts'

export const MANIFEST_FILE = 'package.json'

const Manifest = z.looseObject({
  dependencies: z.optional(z.record(z.string(), z.string())),
  dsh: z.optional(z.looseObject({ profile: z.optional(z.looseObject({ bundles: z.optional(z.array(z.string())) })) })),
  /** Ours. It tells a profile from which the person has uninstalled the package from one that never had it. */
  listedBySkillDesk: z.optional(z.boolean()),
})
type Manifest = z.infer<typeof Manifest>

/** How the package stands on a profile's Plugins page. */
export type Listing = 'absent' | 'on' | 'off' | 'uninstalled'

export function listingIn(profile: string): Listing {
  const { dependencies = {}, dsh, listedBySkillDesk } = readManifest(profile) ?? {}
  if (dsh?.profile?.bundles?.includes(PACKAGE_NAME)) return 'on'
  return PACKAGE_NAME in dependencies ? 'off' : listedBySkillDesk ? 'uninstalled' : 'absent'
}

/** Whether the profile's package is Connect's copy, and not one of its own. pnpm makes that link when it next runs there. */
export function linksToCopy(desk: Desk, profile: string): boolean {
  const link = packageIn(profile)
  return isLink(link) && isSameRealPath(resolve(dirname(link), readlinkSync(link)), copyFolder(desk))
}

export function addListing(desk: Desk, profile: string): void {
  editManifest(profile, (manifest) => {
    manifest.dependencies = { ...manifest.dependencies, [PACKAGE_NAME]: linkSpec(desk, profile) }
    manifest.dsh?.profile?.bundles?.push(PACKAGE_NAME)
    manifest.listedBySkillDesk = true
  })
}

/** Reverses `addListing`. A package of the profile's own stays. Answers whether there was anything to reverse. */
export function removeListing(desk: Desk, profile: string): boolean {
  if (!readManifest(profile)?.listedBySkillDesk) return false
  editManifest(profile, (manifest) => {
    const selection = manifest.dsh?.profile
    delete manifest.listedBySkillDesk
    if (manifest.dependencies?.[PACKAGE_NAME] !== linkSpec(desk, profile)) return
    delete manifest.dependencies[PACKAGE_NAME]
    if (selection?.bundles) selection.bundles = selection.bundles.filter((name) => name !== PACKAGE_NAME)
  })
  if (linksToCopy(desk, profile)) removeFile(packageIn(profile))
  return true
}

function linkSpec(desk: Desk, profile: string): string {
  return `link:${relative(profile, copyFolder(desk)).replaceAll(sep, '/')}`
}

export function packageIn(profile: string): string {
  return join(profile, 'node_modules', PACKAGE_NAME)
}

/** As it was parsed, so that its keys keep their order. DSH itself reports a manifest that cannot be read. */
function readManifest(profile: string): Manifest | undefined {
  try {
    const manifest: unknown = JSON.parse(new TextDecoder().decode(readIfPresent(join(profile, MANIFEST_FILE))))
    return Manifest.safeParse(manifest).success ? (manifest as Manifest) : undefined
  } catch {
    return undefined
  }
}

function editManifest(profile: string, edit: (manifest: Manifest) => void): void {
  const manifest = readManifest(profile)
  if (!manifest) return
  edit(manifest)
  writeAtomically(join(profile, MANIFEST_FILE), `${JSON.stringify(manifest, null, 2)}\n`)
}
