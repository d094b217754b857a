import { t } from '../../../base/messages.ts'
import { describeReason, describeState, type InjectionFacts, needsAttention, shortList, statusLine } from './describe.ts'

/** The data for the line under DSH Web's composer, for one session. */
export interface LineFacts extends InjectionFacts {
  pending: number
  /** In `start-only` mode, the skills that the conversation started with. Later changes to the selection do not affect it. */
  held?: string[] | undefined
  /** What the picker loaded for the latest turn. DSH 0.2 does not show that in the conversation. */
  picked: string[]
  tools: { running: number; awaitingApproval: number }
}

export interface ComposerLine {
  parts: string[]
  needsAttention: boolean
  /** Plain text, one skill per line. */
  details: string
}

/** The status bar's line, with the counts of tool skills. */
export function composerLine(facts: LineFacts): ComposerLine {
  const { running, awaitingApproval: awaiting } = facts.tools
  const { held, mode } = facts
  const selected = facts.skills.filter(({ isInjected }) => isInjected).map(({ name }) => name)
  const differs = held !== undefined && held.toSorted().join() !== selected.toSorted().join()
  const parts = differs
    ? [
        held.length > 0 ? shortList(held) : t('No skills injected'),
        mode,
        t('new sessions get other skills'),
        t('{0} pending', facts.pending),
      ]
    : statusLine(facts, facts.pending)
  if (facts.picked.length > 0) parts.push(t('picked {0}', facts.picked.join(', ')))
  if (running > 0) parts.push(running === 1 ? t('1 tool running') : t('{0} tools running', running))
  if (awaiting > 0) parts.push(awaiting === 1 ? t('1 tool awaiting approval') : t('{0} tools awaiting approval', awaiting))
  return {
    parts,
    needsAttention: needsAttention(facts),
    details: [
      ...(differs ? [t('New sessions get:')] : []),
      ...facts.skills.map((skill) => `${skill.name}: ${describeState(skill)}. ${describeReason(skill)}`.trim()),
      t('Choose skills and review candidates in VS Code, or with the skill-desk command.'),
    ].join('\n'),
  }
}
