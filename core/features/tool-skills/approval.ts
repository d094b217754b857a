import { join } from 'node:path'
import { hashOf } from '../../base/hash.ts'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { readRecord, stageRecord, withApprovedCode } from '../../library/skills/records.ts'
import {
  CLIENT_CODE_FILE,
  type CodeHashes,
  HOST_CODE_FILE,
  isSameCode,
  readSkillCode,
  type SkillCode,
} from '../../library/skills/skill-code.ts'
import { requireSkill, type Skill } from '../../library/skills/skill.ts'
import { findBlob, readBlob, storeBlob } from '../../store/blobs.ts'
import type { Desk } from '../../store/desk.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import type { JournalEntry } from '../../store/journal/entry.ts'
import { transact } from '../../store/journal/transaction.ts'

export interface ToolSkill {
  skill: Skill
  folder: string
  code: SkillCode
}

export function requireToolSkill(desk: Desk, path: string): ToolSkill {
  const skill = requireSkill(desk, path)
  const code = readSkillCode(skill.folder)
  if (!code || skill.folder === undefined) throw new Refusal('not-found', t('{0} has no plugin.js.', skill.name))
  return { skill, folder: skill.folder, code }
}

/** One hash for all of a skill's code. Without plugin.client.js it is the SHA-256 of plugin.js. */
export function fingerprintOf({ host, client }: CodeHashes): string {
  return client === undefined ? host : hashOf(host + client)
}

/** Reads approved code from the blob store. Returns `undefined` if a blob is missing or does not match its hash. */
export function storedCode(desk: Desk, hashes: CodeHashes): SkillCode | undefined {
  const host = findBlob(desk, hashes.host)
  const client = hashes.client === undefined ? undefined : findBlob(desk, hashes.client)
  return host && (client || hashes.client === undefined) ? { host, client, hashes } : undefined
}

/** Approves code that is already in a skill, such as hand-written or cloned code. Refuses if it differs from `seen`. */
export function approveCode(desk: Desk, path: string, seen: CodeHashes): Promise<JournalEntry> {
  return transact(desk, () => {
    const { skill, code } = requireToolSkill(desk, path)
    const record = readRecord(desk, path)
    if (!isSameCode(seen, code.hashes))
      throw new Refusal('changed', t('The code of {0} changed after it was shown. Inspect it again.', skill.name))
    if (isSameCode(record.approvedCode, seen)) throw new Refusal('settled', t('The code of {0} is already approved.', skill.name))
    for (const file of [code.host, code.client]) if (file) storeBlob(desk, file)
    const changes = new ChangeSet(desk)
    stageRecord(changes, withApprovedCode(record, seen))
    return changes.commit({ action: 'approve-code', subject: skill.name })
  })
}

/** Puts the last approved code back in place of a change. The change stays in the journal. */
export function rejectCode(desk: Desk, path: string): Promise<JournalEntry> {
  return transact(desk, () => {
    const { skill, folder, code } = requireToolSkill(desk, path)
    const { id, approvedCode } = readRecord(desk, path)
    if (!approvedCode) {
      throw new Refusal(
        'not-found',
        t('No code of {0} was ever approved, so there is none to go back to. It does not run.', skill.name),
      )
    }
    if (isSameCode(approvedCode, code.hashes)) throw new Refusal('settled', t('The code of {0} is already approved.', skill.name))
    const changes = new ChangeSet(desk)
    changes.write(join(folder, HOST_CODE_FILE), readBlob(desk, approvedCode.host), id)
    if (approvedCode.client !== undefined) changes.write(join(folder, CLIENT_CODE_FILE), readBlob(desk, approvedCode.client), id)
    else if (code.client) changes.remove(join(folder, CLIENT_CODE_FILE), id)
    return changes.commit({ action: 'reject-code', subject: skill.name })
  })
}
