import * as vscode from 'vscode'
import { candidateHasCode } from '../../core/features/tool-skills/index.ts'
import { canKeepForSession } from '../commands/actions.ts'
import type { Context } from '../commands/context.ts'
import { DOCUMENT_SCHEME } from '../editor/documents.ts'
import { activeTab, onDidChangeTabs, setContextKey, urisOf } from '../editor/tabs.ts'
import { isPrivateFirst } from './private-first.ts'
import { activeCandidate, isDecidingActive } from './queue.ts'

/** No candidate is active for a moment between two candidates. This delay keeps the Candidate view from reloading then. */
const BETWEEN_CANDIDATES_MS = 200

/** Tells the manifest what the active tab shows: `candidate`, or the kind of our read-only document in it. */
export function followActiveTab(context: Context): void {
  let showing = ''
  let timer: NodeJS.Timeout | undefined
  const publish = (): void => {
    const candidate = activeCandidate(context)
    const document = urisOf(activeTab()).find(({ scheme }) => scheme === DOCUMENT_SCHEME)
    showing = candidate ? 'candidate' : (document?.authority ?? '')
    setContextKey('showing', showing)
    setContextKey('hasCode', candidate !== undefined && candidateHasCode(context.desk, candidate))
    setContextKey('canKeepForSession', candidate !== undefined && canKeepForSession(candidate))
    setContextKey('privateFirst', candidate !== undefined && isPrivateFirst(candidate))
  }
  const update = (): void => {
    clearTimeout(timer)
    if (showing !== 'candidate' || activeCandidate(context)) publish()
    else timer = setTimeout(() => (isDecidingActive(context) ? update() : publish()), BETWEEN_CANDIDATES_MS)
  }
  context.own(
    { dispose: () => clearTimeout(timer) },
    onDidChangeTabs(update),
    context.model.onDidChange((field) => field === 'pending' && update()),
    vscode.workspace.onDidChangeConfiguration(update),
  )
  update()
}
