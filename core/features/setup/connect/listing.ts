// DSH Web's Plugins page shows only the packages in the profile's manifest, so Connect's copy is listed there as a link. The
// listing adds no row. Connect's row still runs the plugin, and the plugin obeys the page's switch.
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
  /** Skill Desk's own field. It distinguishes a profile that uninstalled the package from a profile that never had it. */
  listedBySkillDesk: z.optional(z.boolean()),
})
type Manifest = z.infer<typeof Manifest>

/** The package's status on a profile's Plugins page. */
export type Listing = 'absent' | 'on' | 'off' | 'uninstalled'

export function listingIn(profile: string): Listing {
  const { dependencies = {}, dsh, listedBySkillDesk } = readManifest(profile) ?? {}
  if (dsh?.profile?.bundles?.includes(PACKAGE_NAME)) return 'on'
  return PACKAGE_NAME in dependencies ? 'off' : listedBySkillDesk ? 'uninstalled' : 'absent'
}

/** Whether the profile's package is a link to Connect's copy. pnpm creates that link when it next runs in the profile. */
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

/** Reverses `addListing` and returns whether anything changed. A package that the profile installed itself stays. */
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

/** Returns the raw JSON, not zod's copy, so the keys keep their order. DSH itself reports an unreadable manifest. */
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
