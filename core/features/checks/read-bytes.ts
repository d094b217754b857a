import { closeSync, constants, openSync, readSync } from 'node:fs'
import { MAX_SKILL_BYTES } from '../../base/limits.ts'
import { t } from '../../base/messages.ts'
import { messageOf } from '../../base/refusal.ts'
import { finding, type Finding } from '../../text/front-matter/finding.ts'
import { spanAt } from '../../text/text-edits.ts'

/** One byte more than the limit, so that a file past it shows as such without being read whole. */
let buffer: Buffer | undefined

/** A skill file's bytes, which last only until the next call, or why they are not to be had. */
export function readOrExplain(path: string): Buffer | Finding {
  buffer ??= Buffer.allocUnsafe(MAX_SKILL_BYTES + 1)
  let file: number | undefined
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
    let length = 0
    for (let count = 1; count > 0; length += count) count = readSync(file, buffer, length, buffer.length - length, null)
    return buffer.subarray(0, length)
  } catch (error) {
    const message = t('DSH cannot read this file either, and then loads no skill from any root. {0}', messageOf(error))
    return finding('file.unreadable', spanAt(0), message)
  } finally {
    if (file !== undefined) closeSync(file)
  }
}
