import * as vscode from 'vscode'
import { messageOf } from '../../core/base/refusal.ts'
import { type AcceptPlan, listChangedFiles, notesOn } from '../../core/features/review/index.ts'
import type { Candidate } from '../../core/library/candidate.ts'
import { holderIn } from '../../core/library/changes/holders.ts'
import { readSessionInfo } from '../../core/library/skills/session-info.ts'
import type { Context } from '../commands/context.ts'
import { sessionLabel } from '../dialogs/labels.ts'
import { onDidChangeTabs } from '../editor/tabs.ts'
import { type CandidateFacts, emptyPage, PAGE_COMMANDS, pageBody } from './candidate-page.ts'
import { planOnScreen } from './on-screen.ts'
import { activeCandidate } from './queue.ts'
import { RiskMarks } from './risk-marks.ts'

const TYPING_PAUSE_MS = 300

/** Keeps the Candidate view and the risk marks in step with the candidate in the active tab. */
export class CandidateView implements vscode.WebviewViewProvider {
  private readonly context: Context
  private readonly marks = new RiskMarks()
  private webview: vscode.Webview | undefined
  private facts: CandidateFacts | undefined
  private sentBody = ''
  private timer: NodeJS.Timeout | undefined

  constructor(context: Context) {
    this.context = context
    context.own(
      this.marks,
      { dispose: () => clearTimeout(this.timer) },
      vscode.window.registerWebviewViewProvider('skillDesk.candidate', this),
      onDidChangeTabs(() => activeCandidate(context)?.id !== this.facts?.plan.candidate.id && this.update()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.marks.show(this.facts)),
      vscode.workspace.onDidChangeTextDocument(
        ({ document }) => document.uri.scheme === 'file' && this.facts && this.updateSoon(),
      ),
      context.model.onDidChange(
        (field) => (field === 'pending' || field === 'library' || field === 'sessions') && this.updateSoon(),
      ),
    )
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    const { webview } = view
    const media = vscode.Uri.joinPath(this.context.extension.extensionUri, 'media')
    webview.options = { enableScripts: true, enableCommandUris: PAGE_COMMANDS, localResourceRoots: [media] }
    webview.html = emptyPage(webview.asWebviewUri(media).toString(), webview.cspSource)
    // The page posts a message each time it loads, which happens whenever the view becomes visible.
    webview.onDidReceiveMessage(() => {
      this.webview = webview
      this.sentBody = ''
      this.update()
    })
    view.onDidDispose(() => (this.webview = this.webview === webview ? undefined : this.webview))
  }

  private updateSoon(): void {
    clearTimeout(this.timer)
    this.timer = setTimeout(() => this.update(), TYPING_PAUSE_MS)
  }

  private update(): void {
    // A planning error is only logged here. The candidate's tree row and its commands already report it.
    this.gather().catch((error: unknown) => {
      this.context.log.warn(messageOf(error))
      this.show(undefined)
    })
  }

  private async gather(): Promise<void> {
    const candidate = activeCandidate(this.context)
    if (!candidate) return this.show(undefined)
    const plan = planOnScreen(this.context, candidate)
    const known = this.facts?.plan.candidate.id === candidate.id ? this.facts.competitors : undefined
    const notes = notesOn(this.context.desk, plan, holderIn(this.context.model.library))
    const changedFiles = listChangedFiles(this.context.desk, plan)
    const facts = { plan, notes, changedFiles, sessionLabels: this.sessionLabelsOf(candidate), competitors: known }
    this.show(facts)
    if (!this.webview) return
    const competitors = await this.findCompetitors(plan)
    if (this.facts === facts) this.show({ ...facts, competitors })
  }

  /** Leaves out the skills that the candidate changes or builds on. */
  private findCompetitors({ skills, sources }: AcceptPlan): Promise<CandidateFacts['competitors']> {
    const involved = [...skills.flatMap(({ target, holder }) => [target, holder]), ...sources.map(({ skill }) => skill)]
    const except = involved.flatMap((skill) => skill?.path ?? [])
    return this.context.worker.run('competitors', { texts: skills.map(({ text }) => text), except })
  }

  private sessionLabelsOf({ evidence }: Candidate): Map<string, string> {
    const ids = [...new Set(evidence.map(({ sessionId }) => sessionId))]
    return new Map(ids.length > 1 ? ids.map((id) => [id, sessionLabel(id, readSessionInfo(this.context.desk, id))]) : [])
  }

  private show(facts: CandidateFacts | undefined): void {
    this.facts = facts
    this.marks.show(facts)
    const body = facts ? pageBody(facts) : ''
    if (!this.webview || body === this.sentBody) return
    this.sentBody = body
    void this.webview.postMessage(body)
  }
}
