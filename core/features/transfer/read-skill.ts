import { MAX_SKILL_BYTES } from '../../base/limits.ts'
import { quoteCutValues } from '../../text/front-matter/cut-values.ts'
import { repairSkill } from '../../text/front-matter/repair.ts'
import { parseSkill } from '../../text/front-matter/skill-file.ts'
import { slugify } from '../../text/front-matter/skill-name.ts'
import { tooLarge } from '../../text/front-matter/skill-source.ts'
import type { SourceSkill } from './group-skills.ts'
import { PortableNames } from './portable-names.ts'

export interface ReadSkill {
  /** The skill's path in the source. */
  path: string
  name: string
  /** After any repair. */
  text: Buffer
  textAsFound: Buffer
  resources: { path: string; content: Buffer; executable: boolean }[]
  /** Its local files, which are not imported. */
  leftOut: string[]
  repaired: boolean
  /** Why DSH would still not load the skill. The person can fix that in the candidate. */
  error: string | undefined
}

/**
 * Reads a skill, and repairs faults that would make DSH drop it or cut its description. Returns a message if the skill cannot be
 * imported, and `undefined` for a flat file that is not a skill.
 */
export function readSourceSkill(found: SourceSkill, sourceName: string): ReadSkill | string | undefined {
  const { file, isFlat } = found
  if (isFlat && file.fault) return undefined
  const fault = faultOfFiles(found)
  if (fault) return fault
  const textAsFound = file.read()
  const asFound = parseSkill(textAsFound)
  if (!asFound.loads && isFlat && !looksLikeSkill(textAsFound)) return undefined
  // Such a file cannot be shown as it is, so it could not be reviewed.
  if (!asFound.loads && /^(?:file|limit)\./.test(asFound.error.code)) return asFound.error.message

  const folderName = found.folderName || sourceName
  const written = textAsFound.toString()
  const mended = quoteCutValues(asFound.loads ? written : repairSkill(written, folderName), { sparesComments: true })
  const isChanged = mended !== written
  const parsed = isChanged ? parseSkill(mended) : asFound
  return {
    path: file.path,
    name: parsed.loads ? parsed.fields.name : slugify(parsed.name ?? folderName),
    text: isChanged ? Buffer.from(mended) : textAsFound,
    textAsFound,
    leftOut: found.resources.flatMap(({ path, isLocal }) => (isLocal ? path : [])),
    resources: found.resources
      .filter(({ isLocal }) => !isLocal)
      .map((resource) => ({
        path: resource.path,
        executable: resource.executable,
        content: resource.read(),
      })),
    repaired: isChanged && parsed.loads,
    error: parsed.loads ? undefined : parsed.error.message,
  }
}

function faultOfFiles({ file, resources }: SourceSkill): string | undefined {
  const names = new PortableNames()
  for (const resource of resources.filter(({ isLocal }) => !isLocal)) {
    const fault = resource.fault ?? names.admit(resource.path)
    if (fault) return fault
  }
  return file.fault ?? (file.bytes > MAX_SKILL_BYTES ? tooLarge().message : undefined)
}

/** A loose test, so that a broken flat skill is reported instead of skipped. Removing NULs makes UTF-16 readable. */
function looksLikeSkill(bytes: Buffer): boolean {
  const head = bytes.subarray(0, 4096).toString().replaceAll('\0', '')
  return head.slice(0, 40).includes('---') && /^name ?[:：]/im.test(head) && /^description ?[:：]/im.test(head)
}
