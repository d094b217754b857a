import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal, type RefusalCode } from '../../core/base/refusal.ts'
import { type Acceptance, acceptCandidate, hasMergedEdits, sessionDestination } from '../../core/features/review/index.ts'
import { type Candidate, requirePending } from '../../core/library/candidate.ts'
import type { Destination } from '../../core/library/changes/placement.ts'
import { findProject } from '../../core/library/skills/roots.ts'
import type { CodeHashes } from '../../core/library/skills/skill-code.ts'
import { requireSkill } from '../../core/library/skills/skill.ts'
import { changeEach, followChanges, namesOf, offerUndo, warnOfLeftBehind } from '../commands/changes.ts'
import type { Context } from '../commands/context.ts'
import { askingAboutSecrets, type NotificationButton, showWarning } from '../dialogs/notifications.ts'
import { saveIfEdited } from '../editor/tabs.ts'
import { chooseFolder, openProjects, workspaceFolders } from '../editor/workspace.ts'
import { setInjected } from '../injection/toggle.ts'
import { changedSinceShown, planOnScreen, saveEdits, staleDocuments, unsavedTexts } from './on-screen.ts'
import { settleAndAdvance, wasJustSwappedIn } from './queue.ts'
import { showCandidate } from './show.ts'

export interface AcceptChoice {
  destination?: Destination | undefined
  /** The hashes of the code that the person has inspected and approved. */
  approveCode?: CodeHashes[] | undefined
}

/** After these refusals the diff is opened, because the person must read it before trying again. */
const OPENS_DIFF: RefusalCode[] = ['changed', 'conflict', 'name-taken', 'invalid']

/** Accepts what is on screen, unsaved edits included, offers Undo and opens the next candidate. */
export async function acceptAll(
  context: Context,
  candidates: Candidate[],
  choose: (candidate: Candidate) => AcceptChoice = () => ({}),
  then?: (accepted: Acceptance[]) => Promise<void>,
): Promise<void> {
  const accepted = await settleAndAdvance(context, candidates, () =>
    changeEach(candidates, async (candidate) => {
      const choice = choose(candidate)
      try {
        return await accept(context, candidate, choice)
      } catch (error) {
        throw candidates.length === 1 && error instanceof Refusal ? await explain(context, candidate, choice, error) : error
      }
    }),
  )
  const [only, other] = accepted
  const entries = accepted.map(({ entry }) => entry)
  await followChanges(context, entries)
  offerUndo(only && !other ? describeAcceptance(context, only) : t('Accepted {0}.', namesOf(entries)), entries)
  warnOfLeftBehind(accepted.flatMap(({ leftOut }) => leftOut))
  await then?.(accepted)
}

/** A standing rule is of no use in a skill that is never loaded. */
export function acceptAndInject(context: Context, candidates: Candidate[]): Promise<void> {
  return acceptAll(context, candidates, undefined, async (accepted) => {
    const skills = accepted.flatMap(({ plan }) => plan.skills.map(({ path }) => requireSkill(context.desk, path)))
    if (skills.length > 0) await setInjected(context, skills, true)
  })
}

export function keepForSession(context: Context, candidates: Candidate[]): Promise<void> {
  return acceptAll(context, candidates, (candidate) => ({ destination: sessionDestination(candidate) }))
}

/** Uses the candidates' own project if it is open or no project is. Otherwise uses the only open project, or asks. */
export async function acceptForProject(context: Context, candidates: Candidate[]): Promise<void> {
  const open = openProjects()
  const origins = new Set(candidates.map(({ evidence }) => evidence[0]?.cwd).map((cwd) => cwd && findProject(cwd)))
  const [origin] = origins.size === 1 ? origins : []
  const cwd = origin && (open.includes(origin) || open.length === 0) ? origin : await chooseFolder(open)
  await acceptAll(context, candidates, () => ({ destination: { shelf: 'project', cwd } }))
}

async function accept(context: Context, { id }: Candidate, choice: AcceptChoice): Promise<Acceptance> {
  const candidate = requirePending(context.desk, id)
  if (wasJustSwappedIn(candidate) || changedSinceShown(context, candidate) || staleDocuments(context, candidate).length) {
    throw new Refusal('changed', t('{0} changed after it was shown. Read it again, then accept.', candidate.name))
  }
  // Read the texts before saving, because a formatter may rewrite them on save.
  const texts = unsavedTexts(context, candidate)
  await saveEdits(context, candidate)
  const isOwnEdit = await saveAffectedSkills(context, candidate, choice.destination)
  const options = { ...choice, texts, onlyIfSeen: true, isOwnEdit, cwds: workspaceFolders() }
  return askingAboutSecrets(t('Accept Anyway'), (allowSecrets) => acceptCandidate(context.desk, id, { ...options, allowSecrets }))
}

/** Saves open edits, which would overwrite the accept if saved later. Returns whether they are the skills' only changes. */
async function saveAffectedSkills(context: Context, candidate: Candidate, destination?: Destination): Promise<boolean> {
  if (!vscode.workspace.textDocuments.some(({ isDirty }) => isDirty)) return false
  const { skills } = planOnScreen(context, candidate, destination)
  for (const { holder, donors } of skills)
    for (const skill of [...(holder ? [holder] : []), ...donors]) await saveIfEdited(skill.folder ?? skill.path)
  return !skills.some(hasMergedEdits)
}

/** Shows the person what to do before the accept can succeed. Returns the error that the command should throw. */
async function explain(context: Context, { id }: Candidate, { destination }: AcceptChoice, refusal: Refusal): Promise<Error> {
  if (refusal.code === 'needs-approval') {
    showWarning(refusal.message, { title: t('Inspect Code'), command: 'skillDesk.inspectTool', arguments: [{ candidateId: id }] })
    return new vscode.CancellationError()
  }
  if (refusal.code === 'needs-shelf') {
    const button = (title: string, name: string): NotificationButton => ({
      title,
      command: `skillDesk.${name}`,
      arguments: [{ candidateId: id }],
    })
    showWarning(
      refusal.message,
      button(t('Accept for Project'), 'acceptForProject'),
      button(t('Accept for User Shelf'), 'acceptForUser'),
    )
    return new vscode.CancellationError()
  }
  if (OPENS_DIFF.includes(refusal.code)) {
    await context.model.refresh('library')
    await showCandidate(context, requirePending(context.desk, id), { destination, quiet: true })
  }
  return refusal
}

function describeAcceptance({ model }: Context, { entry, plan }: Acceptance): string {
  const { root, path, target, holder } = plan.skills[0]!
  if (root.shelf === 'session') return t('Kept {0} for its session.', entry.subject)
  const winner = model.library.hiddenBy.get(path)
  if (winner) return t('Accepted {0}, but here DSH will use the skill of that name at {1}.', entry.subject, winner.path)
  const accepted =
    root.project === undefined ? t('Accepted {0}.', entry.subject) : t('Accepted {0} for {1}.', entry.subject, root.project)
  const hasOriginal = plan.candidate.kind === 'update' && target && target !== holder
  return hasOriginal ? `${accepted} ${t('DSH will use this copy; the original stays at {0}.', target.path)}` : accepted
}
