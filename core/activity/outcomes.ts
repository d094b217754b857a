import { t } from '../messages.ts'

/** Every outcome that the activity log records, with the sentence that a person reads for it. */
export const OUTCOMES = {
  'fault': () => t('Skill Desk ran into a fault; DSH was not affected.'),
  'bad-option': () => t('An option is wrong, so its feature is off.'),

  'injected': () => t('Injected.'),
  'loaded': () => t('Loaded by the model.'),
  'invoked': () => t('Loaded by name.'),
  'picked': () => t('Picked for this turn.'),
  'picker-failed': () => t('The picker gave no usable answer, so nothing was loaded.'),
  'promotion-proposed': () => t('Another session needs this skill, so its promotion is proposed.'),
  'promotion-refused': () => t('No promotion was proposed.'),
  'agent-write': () => t('The agent wrote a skill itself; it is marked unreviewed.'),

  'tool-captured': () => t('A tool that the agent defined is waiting for review.'),
  'tool-started': () => t('Its tool was started.'),
  'tool-reused': () => t('Its running tool was reused and is now shared.'),
  'tool-stopped': () => t('Its tool was stopped.'),
  'tool-not-started': () => t('Its tool did not start.'),
  'tool-rolled-back': () => t('The new version of its tool failed to start, so the old one is running.'),

  'drafted': () => t('A candidate was drafted.'),
  'draft-failed': () => t('Drafting failed.'),
} satisfies Record<string, () => string>

export type Outcome = keyof typeof OUTCOMES
