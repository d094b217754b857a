import { repairSkill } from '../format/repair.ts'
import { parseSkill } from '../format/skill-file.ts'
import { slugify } from '../format/skill-name.ts'
import { tooLarge } from '../format/skill-source.ts'
import { MAX_SKILL_BYTES } from '../limits.ts'
import { faultOfFiles, type SourceSkill } from './group-skills.ts'

export interface ReadSkill {
  /** Its place in the source. */
  path: string
  name: string
  text: Buffer
  resources: { path: string; content: Buffer; executable: boolean }[]
  repaired: boolean
  /** Why DSH would still drop it. The person can mend that in the candidate. */
  error: string | undefined
}

/** Judged loosely, so that a broken flat skill is reported and not passed over. */
function looksLikeSkill(bytes: Buffer): boolean {
  const head = bytes.subarray(0, 4096).toString()
  return head.slice(0, 40).includes('---') && /^name ?:/m.test(head) && /^description ?:/m.test(head)
}

/** Reads a skill and repairs what DSH would drop it for. Gives the reason where it cannot be taken, and nothing for a flat file that is no skill. */
export async function readSourceSkill(found: SourceSkill, sourceName: string): Promise<ReadSkill | string | undefined> {
  const { file, isFlat } = found
  if (isFlat && file.fault) return undefined
  const fault = faultOfFiles(found) ?? (file.bytes > MAX_SKILL_BYTES ? tooLarge().message : undefined)
  if (fault) return fault
  const bytes = await file.read()
  const asFound = parseSkill(bytes)
  if (!asFound.loads && isFlat && !looksLikeSkill(bytes)) return undefined
  // Such a file cannot be shown as it is, so it could not be reviewed.
  if (!asFound.loads && asFound.error.code.startsWith('file.')) return asFound.error.message

  const folderName = found.folderName || sourceName
  const text = asFound.loads ? bytes : Buffer.from(repairSkill(bytes.toString(), folderName))
  const parsed = asFound.loads ? asFound : parseSkill(text)
  const resources = []
  for (const resource of found.resources)
    resources.push({ path: resource.path, executable: resource.executable, content: await resource.read() })
  return {
    path: file.path,
    name: parsed.loads ? parsed.fields.name : slugify(parsed.name ?? folderName),
    text,
    resources,
    repaired: parsed.loads && !asFound.loads,
    error: parsed.loads ? undefined : parsed.error.message,
  }
}
