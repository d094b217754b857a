// DSH Web's Plugins page shows only the packages that its profile names. So Connect's copy is linked into that profile as
// `dsh plugin add` would link it. The profile then runs it as its own, and the page's switch works.
import { mkdirSync, readlinkSync, symlinkSync } from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'
import * as z from 'zod/mini'
import type { Desk } from '../state/desk.ts'
import { isLink, readIfPresent, removeFile, writeAtomically } from '../state/files.ts'
import { isSamePlace } from '../state/paths.ts'
import { PACKAGE_NAME } from './names.ts'
import { copyFolder } from './plugin-copy.ts'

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

/** Whether the profile's package is Connect's copy, and not one of its own. */
export function linksToCopy(desk: Desk, profile: string): boolean {
  const link = packageIn(profile)
  return isLink(link) && isSamePlace(resolve(dirname(link), readlinkSync(link)), copyFolder(desk))
}

export function addListing(desk: Desk, profile: string): void {
  const link = packageIn(profile)
  const copy = copyFolder(desk)
  editManifest(profile, (manifest) => {
    manifest.dependencies = { ...manifest.dependencies, [PACKAGE_NAME]: `link:${relative(profile, copy).replaceAll(sep, '/')}` }
    manifest.dsh?.profile?.bundles?.push(PACKAGE_NAME)
    manifest.listedBySkillDesk = true
  })
  mkdirSync(dirname(link), { recursive: true })
  removeFile(link)
  symlinkSync(relative(dirname(link), copy), link, 'junction')
}

/** Reverses `addListing`. A package of the profile's own stays. Answers whether there was anything to reverse. */
export function removeListing(desk: Desk, profile: string): boolean {
  const isOurs = linksToCopy(desk, profile)
  if (!isOurs && !readManifest(profile)?.listedBySkillDesk) return false
  editManifest(profile, (manifest) => {
    delete manifest.listedBySkillDesk
    if (!isOurs) return
    const selection = manifest.dsh?.profile
    delete manifest.dependencies?.[PACKAGE_NAME]
    if (selection?.bundles) selection.bundles = selection.bundles.filter((name) => name !== PACKAGE_NAME)
  })
  if (isOurs) removeFile(packageIn(profile))
  return true
}

export function packageIn(profile: string): string {
  return join(profile, 'node_modules', PACKAGE_NAME)
}

/** As it was parsed, so that its keys keep their order. DSH itself reports a manifest that cannot be read. */
function readManifest(profile: string): Manifest | undefined {
  try {
    const manifest: unknown = JSON.parse(new TextDecoder().decode(readIfPresent(join(profile, 'package.json'))))
    return Manifest.safeParse(manifest).success ? (manifest as Manifest) : undefined
  } catch {
    return undefined
  }
}

function editManifest(profile: string, edit: (manifest: Manifest) => void): void {
  const manifest = readManifest(profile)
  if (!manifest) return
  edit(manifest)
  writeAtomically(join(profile, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`)
}
