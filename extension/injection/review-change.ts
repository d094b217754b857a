import * as vscode from 'vscode'
import { hashOf } from '../../core/base/hash.ts'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { loadContent, type SkillReport } from '../../core/features/offering/index.ts'
import { restoreText } from '../../core/features/shelves/index.ts'
import { approveSelectedText } from '../../core/library/selection/change-selection.ts'
import { rootOfSkill } from '../../core/library/skills/locate.ts'
import { readSkillFile } from '../../core/library/skills/skill.ts'
import { readBlob } from '../../core/store/blobs.ts'
import { unlessMissing } from '../../core/store/files.ts'
import type { Context } from '../commands/context.ts'
import { subjectOf } from '../commands/subject.ts'
import { showInfo } from '../dialogs/notifications.ts'
import { paramsOf } from '../editor/documents.ts'
import { closeTabs, isSameUri, urisOf } from '../editor/tabs.ts'
import { requireTrust } from '../editor/workspace.ts'
import { injectionOf } from './state.ts'

/** The file as it was when the diff opened. */
type Shown = { path: string; hash: string }

/** Registers the diff of a selected project skill against its approved text, and the commands to approve or revert the change. */
export function registerChangeReview(context: Context): void {
  const injection = injectionOf(context)
  const approvedText = context.documents.define<{ hash: string }>('approved', ({ hash }) =>
    new TextDecoder().decode(readBlob(context.desk, hash)),
  )
  const changedText = context.documents.define<Shown>('unapproved', (shown) => new TextDecoder().decode(readShown(shown)))

  async function changedSkill(argument: unknown): Promise<SkillReport & { path: string; approved: string }> {
    await injection.refresh()
    const wanted = subjectOf(context, argument)?.path
    const skill = injection.report.skills.find(
      ({ cause, path }) => cause === 'changed' && (wanted === undefined || path === wanted),
    )
    if (skill?.path === undefined || skill.approved === undefined)
      throw new Refusal('not-found', t('No injected skill has a change to review.'))
    return { ...skill, path: skill.path, approved: skill.approved }
  }

  async function settle(uri: unknown, work: (shown: Shown, bytes: Uint8Array) => Promise<unknown>): Promise<void> {
    if (!(uri instanceof vscode.Uri)) throw new Refusal('invalid', t('Open the change with Review Change first.'))
    const shown = paramsOf(uri) as Shown
    const bytes = readShown(shown)
    requireTrust({ name: shown.path, root: rootOfSkill(context.desk, shown.path) })
    await work(shown, bytes)
    await injection.refresh()
    await closeTabs((tab) => urisOf(tab).some((each) => isSameUri(each, uri)))
  }

  context.command('reviewInjectedChange', async (argument) => {
    const { name, path, approved } = await changedSkill(argument)
    const bytes = unlessMissing(() => readSkillFile(path))
    const right = changedText.uri(`${name}.md`, { path, hash: hashOf(bytes ?? '') })
    await vscode.commands.executeCommand(
      'vscode.diff',
      approvedText.uri(`${name}.md`, { hash: approved }),
      right,
      t('{0}: approved ↔ on disk', name),
    )
    const approve = { title: t('Approve Change'), command: 'skillDesk.approveInjectedChange', arguments: [right] }
    const restore = { title: t('Restore Approved Text'), command: 'skillDesk.restoreApprovedText', arguments: [right] }
    if (bytes) showInfo(t('Inject {0} as it is on the right?', name), approve, restore)
    else
      showInfo(t('The file of {0} is gone. Its approved text is injected until you remove it from the selection.', name), restore)
  })
  context.command('approveInjectedChange', (uri) =>
    settle(uri, async ({ path }, bytes) => {
      const { name } = await changedSkill(path)
      const { content, detail = '' } = loadContent(name, path, bytes)
      if (content === undefined) throw new Refusal('invalid', t('This text cannot be injected as {0}: {1}', name, detail))
      await approveSelectedText(context.desk, path, bytes)
    }),
  )
  context.command('restoreApprovedText', (uri) =>
    settle(uri, async ({ path }) => {
      await restoreText(context.desk, path, (await changedSkill(path)).approved)
    }),
  )
}

function readShown({ path, hash }: Shown): Uint8Array {
  const bytes = unlessMissing(() => readSkillFile(path)) ?? new Uint8Array()
  if (hashOf(bytes) !== hash)
    throw new Refusal('changed', t('{0} changed again after it was shown. Review the change again.', path))
  return bytes
}
