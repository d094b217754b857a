import * as vscode from 'vscode'
import { messageOf } from '../../core/base/refusal.ts'
import { type AcceptPlan, lineOfDescription, listChangedFiles, notesOn } from '../../core/features/review/index.ts'
import type { Candidate } from '../../core/library/candidate.ts'
import { holderIn } from '../../core/library/changes/holders.ts'
import { readSessionInfo } from '../../core/library/skills/session-info.ts'
import type { Context } from '../commands/context.ts'
import { Job } from '../commands/job.ts'
import { sessionLabel } from '../dialogs/labels.ts'
import { onDidChangeTabs } from '../editor/tabs.ts'
import { type CandidateFacts, emptyPage, PAGE_COMMANDS, pageBody } from './candidate-page.ts'
import { planOnScreen, unsavedTexts } from './on-screen.ts'
import { activeCandidate } from './queue.ts'
import { RiskMarks } from './risk-marks.ts'

const TYPING_PAUSE_MS = 300

/** Keeps the Candidate view and the risk marks in step with the candidate in the active tab. */
export class CandidateView implements vscode.WebviewViewProvider {
  private readonly context: Context
  private readonly marks = new RiskMarks()
  private readonly triggers = new Job(() => this.showTriggers())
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
      vscode.window.onDidChangeVisibleTextEditors(() => this.marks.show(withTriggerRisk(this.facts))),
      vscode.workspace.onDidChangeTextDocument(
        ({ document }) => document.uri.scheme === 'file' && this.facts && this.followTyping(),
      ),
      context.model.onDidChange((field) => ['pending', 'library', 'sessions', 'notes'].includes(field) && this.updateSoon()),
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

  private followTyping(): void {
    this.triggers.request()
    this.updateSoon()
  }

  /** Triggers are quick to find, so they follow each key. */
  private async showTriggers(): Promise<void> {
    const candidate = this.facts?.plan.candidate
    if (!candidate) return
    const question = { name: { candidateId: candidate.id }, texts: unsavedTexts(this.context, candidate) }
    // Text that does not load has no triggers, and a note already says why.
    const triggers = await this.context.worker.run('triggers', question).catch(() => undefined)
    if (this.facts?.plan.candidate.id === candidate.id) this.show({ ...this.facts, triggers })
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
    const known = this.facts?.plan.candidate.id === candidate.id ? this.facts : undefined
    const notes = notesOn(this.context.desk, plan, holderIn(this.context.model.library))
    const changedFiles = listChangedFiles(this.context.desk, plan)
    const trials = this.context.model.trialsOf({ candidateId: candidate.id })
    const facts = {
      plan,
      notes,
      changedFiles,
      sessionLabels: this.sessionLabelsOf(candidate),
      competitors: known?.competitors,
      triggers: known?.triggers,
      trials,
    }
    this.show(facts)
    this.triggers.request()
    if (!this.webview) return
    const competitors = await this.findCompetitors(plan)
    if (this.facts?.plan === plan) this.show({ ...this.facts, competitors })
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
    this.marks.show(withTriggerRisk(facts))
    const body = facts ? pageBody(withTriggerRisk(facts)!) : ''
    if (!this.webview || body === this.sentBody) return
    this.sentBody = body
    void this.webview.postMessage(body)
  }
}

function withTriggerRisk(facts: CandidateFacts | undefined): CandidateFacts | undefined {
  const message = facts?.triggers?.risk
  if (!facts || message === undefined) return facts
  const { file, text } = facts.plan.skills[0]!
  return { ...facts, notes: [...facts.notes, { severity: 'warning', message, file, line: lineOfDescription(text) }] }
}
