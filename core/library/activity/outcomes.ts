import { t } from '../../base/messages.ts'

/** Every outcome that the activity log records, with the sentence that a person reads for it. */
export const OUTCOMES = {
  fault: () => t('Skill Desk ran into a fault; DSH was not affected.'),
  'host-api-missing': () => t('This DSH lacks something that Skill Desk needs, so some features do not work.'),
  'bad-option': () => t('An option is wrong, so its feature is off.'),

  injected: () => t('Injected.'),
  loaded: () => t('Loaded by the model.'),
  invoked: () => t('Loaded by name.'),
  picked: () => t('Picked for this turn.'),
  'picked-none': () => t('The picker found that no skill fits this turn.'),
  'picker-failed': () => t('The picker gave no usable answer, so nothing was loaded.'),
  'promotion-proposed': () => t('Another session needs this skill, so a candidate to promote it is waiting.'),
  'promotion-refused': () => t('No candidate to promote it was made.'),
  'agent-write': () => t('The agent wrote a skill itself; it is marked unreviewed.'),

  'tool-captured': () => t('A tool that the agent defined is waiting for review.'),
  'tool-not-captured': () => t('A tool that the agent defined was not kept.'),
  'tool-started': () => t('Its tool was started.'),
  'tool-reused': () => t('Its running tool was reused and is now shared.'),
  'tool-stopped': () => t('Its tool was stopped.'),
  'tool-not-started': () => t('Its tool did not start.'),
  'tool-rolled-back': () => t('The new version of its tool failed to start, so the old one is running.'),

  drafted: () => t('A candidate was drafted.'),
  'evidence-added': () => t('A waiting candidate already covers this, so the turn was added to its evidence.'),
  withdrawn: () => t('A later turn proved a waiting candidate wrong, so it was withdrawn.'),
  'objection-added': () => t('A later turn calls for a change to a candidate that you are working on. It is marked there.'),
  'waits-for-quiet': () => t('The turn was short. It is judged with the turns around it once the session is quiet.'),
  'model-skipped': () => t('The model found nothing worth keeping.'),
  'nothing-new': () => t('The model’s text changed nothing, so no candidate was made.'),
  'rejected-before': () => t('The model repeated a candidate that you rejected, so no candidate was made.'),
  'draft-refused': () => t('No candidate was made.'),
  'draft-failed': () => t('Drafting failed.'),
  'draft-postponed': () => t('DSH exited before drafting was done. The next DSH process finishes it.'),
  'draft-delayed': () => t('The model is busy, so drafting is tried again later.'),
  'draft-needs-route': () => t('This DSH does not have the session’s model, so drafting waits for a DSH that has it.'),
  'endpoint-used': () => t('The model failed, so the fallback endpoint was asked.'),
  'too-few-calls': () => t('Nothing was drafted: the turn made too few tool calls.'),
  'turn-unfinished': () => t('Nothing was drafted: the turn failed or was cancelled.'),
  'subagent-turn': () => t('Nothing was drafted: it was a subagent’s turn.'),
  'work-goes-on': () => t('Nothing was drafted yet: a goal or a subagent is still working. Drafting starts when that work ends.'),
  'scheduled-turn': () => t('Nothing was drafted: for a scheduled task, Skill Desk drafts only when you ask.'),
  'recipe-turn': () => t('Nothing was drafted: the turn ran a recipe, whose inputs are never stored or sent.'),
  'drafting-off': () => t('Nothing was drafted: drafting is off.'),
  'allowance-spent': () => t('Nothing was drafted: the daily limit is reached.'),
  'queue-full': () => t('Drafting is paused: 50 candidates are waiting. Review some and it goes on.'),
} satisfies Record<string, () => string>

export type Outcome = keyof typeof OUTCOMES
