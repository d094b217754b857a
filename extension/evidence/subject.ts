import { basename } from 'node:path'
import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import type { SubjectName } from '../../core/features/evidence/index.ts'
import { requirePending } from '../../core/library/candidate.ts'
import { candidateIdOf, SKILL_FILE } from '../../core/library/skills/locate.ts'
import { requireSkill } from '../../core/library/skills/skill.ts'
import type { Context } from '../commands/context.ts'
import { subjectsOf } from '../commands/subject.ts'
import { joinFacts, kindLabel } from '../dialogs/labels.ts'
import { pickOne } from '../dialogs/long-list.ts'
import { pathOf } from '../editor/path-of.ts'
import { isAt } from '../editor/tabs.ts'
import { saveEdits } from '../review/on-screen.ts'

/** The candidate or skill that a command acts on. If none is given, the person picks from both. */
export async function evidenceSubjectFrom(context: Context, args: unknown[]): Promise<SubjectName> {
  const [given] = subjectsOf(context, args)
  if (given) return given
  const { pending, skills } = context.model
  const choices = [
    ...pending.map(({ id, name, kind }) => ({
      name,
      description: joinFacts(t('Pending'), kindLabel(kind)),
      subject: { candidateId: id },
    })),
    ...skills.flatMap(({ name, description, path, fields }) => (fields ? { name, description, subject: { path } } : [])),
  ]
  if (choices.length === 0) throw new Refusal('not-found', t('There is no skill that this applies to.'))
  return (await pickOne<{ name: string; description: string; subject: SubjectName }>(choices, { placeholder: t('Which skill?') }))
    .subject
}

/** The skill or pending candidate whose SKILL.md this is, unless it is broken. */
export function subjectOfFile({ desk, model }: Context, uri: vscode.Uri): SubjectName | undefined {
  const path = pathOf(uri)
  const candidateId = candidateIdOf(desk, path)
  if (candidateId === undefined) return model.skillAt(path)?.fields && { path }
  return basename(path) === SKILL_FILE && model.pending.some(({ id }) => id === candidateId) ? { candidateId } : undefined
}

/** Saves the person's edits to any of its files, since a trial runs what is on disk. */
export async function saveSubject(context: Context, { path, candidateId }: SubjectName): Promise<void> {
  if (candidateId !== undefined) return saveEdits(context, requirePending(context.desk, candidateId))
  const place = requireSkill(context.desk, path).folder ?? path
  for (const document of vscode.workspace.textDocuments) if (document.isDirty && isAt(place, document.uri)) await document.save()
}
