import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { fingerprintOf, requireToolSkill, storedCode } from '../../core/features/tool-skills/index.ts'
import { candidateFolder, requireCandidate } from '../../core/library/candidate.ts'
import { readRecord } from '../../core/library/skills/records.ts'
import { type CodeHashes, isSameCode, readSkillCode, type SkillCode } from '../../core/library/skills/skill-code.ts'
import type { Context } from '../commands/context.ts'
import type { Subject } from '../commands/subject.ts'
import { type DocumentKind, paramsOf } from '../editor/documents.ts'

/** The code of a skill, or of one skill of a candidate, beside the version that is approved now. */
export interface Inspected {
  name: string
  code: SkillCode
  approved: CodeHashes | undefined
}

export function readInspected({ desk }: Context, subject: Subject): Inspected[] {
  if (subject.path !== undefined) {
    const { skill, code } = requireToolSkill(desk, subject.path)
    return [{ name: skill.name, code, approved: readRecord(desk, skill.path).approvedCode }]
  }
  const candidate = requireCandidate(desk, subject.candidateId)
  const inspected = candidate.proposals.flatMap((proposal) => {
    const code = readSkillCode(candidateFolder(desk, candidate, proposal))
    return code
      ? { name: proposal.folder, code, approved: proposal.target && readRecord(desk, proposal.target.path).approvedCode }
      : []
  })
  if (inspected.length === 0) throw new Refusal('not-found', t('{0} has no plugin.js.', candidate.name))
  return inspected
}

async function report(code: SkillCode | undefined): Promise<string> {
  if (!code) return `// ${t('This version of the code is gone. Inspect it again.')}`
  const { codeReport } = await import('../../core/features/tool-skills/index.ts')
  return codeReport(code)
}

/** Shows code read-only. Each document is tied to one hash, so the code cannot change while the person reads it. */
export class Inspections {
  private readonly context: Context
  private readonly proposed: DocumentKind<{ hash: string } & ({ path: string } | { candidateId: string })>
  private readonly approved: DocumentKind<{ host: string; client: string }>
  /** The hashes last shown for each subject. */
  private readonly shown = new Map<string, string>()

  constructor(context: Context) {
    this.context = context
    this.proposed = context.documents.define('code', ({ hash, ...subject }) =>
      report(readInspected(context, subject).find(({ code }) => fingerprintOf(code.hashes) === hash)?.code),
    )
    this.approved = context.documents.define('approved-code', ({ host, client }) =>
      report(storedCode(context.desk, { host, client: client || undefined })),
    )
  }

  async show(subject: Subject, inspected: Inspected[]): Promise<void> {
    const about = subject.path === undefined ? { candidateId: subject.candidateId } : { path: subject.path }
    for (const { name, code, approved } of inspected) {
      const uri = this.proposed.uri(`${name}.plugin.js`, { ...about, hash: fingerprintOf(code.hashes) })
      const options = { preview: inspected.length === 1 }
      if (!approved || isSameCode(approved, code.hashes)) await vscode.window.showTextDocument(uri, options)
      else {
        const before = this.approved.uri(`${name}.plugin.js`, { host: approved.host, client: approved.client ?? '' })
        await vscode.commands.executeCommand('vscode.diff', before, uri, t('{0}: approved code ↔ new code', name), options)
      }
    }
    this.shown.set(keyOf(subject), hashesOf(inspected))
  }

  /** Whether this is the code that the person was last shown. `origin` is the document whose button they pressed, if any. */
  compareWithShown(subject: Subject, inspected: Inspected[], origin: unknown): 'unseen' | 'same' | 'changed' {
    // A document shows one skill's code, so its hash is not enough for a candidate with several skills.
    const inDocument = origin instanceof vscode.Uri && inspected.length === 1 ? paramsOf(origin).hash : undefined
    const shown = inDocument ?? this.shown.get(keyOf(subject))
    return shown === undefined ? 'unseen' : hashesOf(inspected) === shown ? 'same' : 'changed'
  }
}

function keyOf({ path, candidateId }: Subject): string {
  return path ?? candidateId
}

function hashesOf(inspected: Inspected[]): string {
  return inspected.map(({ code }) => fingerprintOf(code.hashes)).join()
}
