import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { describeVerdict, verdictLabel } from '../../core/features/evidence/index.ts'
import { describeNotConnected, describeState } from '../../core/features/offering/index.ts'
import type { ToolPhase } from '../../core/features/tool-skills/index.ts'
import { describeSuspicion } from '../../core/library/activity/suspects.ts'
import { wentBadly } from '../../core/library/activity/use-outcomes.ts'
import type { Destination } from '../../core/library/changes/placement.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import type { Status } from '../../core/library/status.ts'
import { causeOf } from '../../core/text/front-matter/finding.ts'
import { isRecipe } from '../../core/text/recipes/inputs.ts'
import { canBeInjected, skillActions } from '../commands/actions.ts'
import type { Context } from '../commands/context.ts'
import { ago, describeWays, joinFacts } from '../dialogs/labels.ts'
import { injectionOf } from '../injection/state.ts'
import type { Model } from '../model/model.ts'
import { ERROR_COLOR, FADED_COLOR, icon, onClick, type Row, WARNING_COLOR } from './row.ts'

const TROUBLED_TOOLS: ToolPhase[] = ['unapproved', 'changed', 'failed', 'rolled-back', 'no-runner']
const DESCRIPTION_CHARS = 500

/** A status shown on a skill's row. The row uses the icon of the first mark that has one. */
interface Mark {
  label: string
  explanation: string
  icon?: vscode.ThemeIcon
}

export function skillRow(context: Context, skill: Skill, destination: Destination | undefined): Row {
  const { model } = context
  const { path, name } = skill
  const actions = [
    ...skillActions(model, skill),
    ...(injectionOf(context).skillAt(path)?.cause === 'changed' ? ['reviewInjectedChange'] : []),
    ...(isRecipe(skill.fields?.metadata) ? ['recipe'] : []),
  ]
  return {
    id: `skill/${path}`,
    path,
    actions,
    destination,
    item: () => {
      const marks = marksOf(context, skill)
      const description = joinFacts(...marks.map(({ label }) => label), describeUses(model, skill))
      return {
        label: name,
        description,
        iconPath: marks.find((mark) => mark.icon)?.icon ?? icon('note'),
        checkboxState: checkboxOf(model, skill),
        accessibilityInformation: { label: joinFacts(name, description) },
        command: onClick(actions[0] ?? 'open', { path, preserveFocus: true }),
      }
    },
    tooltip: () => [
      name,
      skill.description.slice(0, DESCRIPTION_CHARS),
      ...marksOf(context, skill).map(({ explanation }) => explanation),
      explainUses(model, skill),
      path,
    ],
  }
}

function checkboxOf(model: Model, skill: Skill): vscode.TreeItem['checkboxState'] {
  const { Checked, Unchecked } = vscode.TreeItemCheckboxState
  if (model.isSelected(skill)) return { state: Checked, tooltip: t('Stop injecting') }
  return canBeInjected(model, skill) ? { state: Unchecked, tooltip: t('Inject into every DSH session') } : undefined
}

function marksOf(context: Context, skill: Skill): Mark[] {
  const { model } = context
  const statuses = model.statusesOf(skill)
  const markIf = (...wanted: Status[]): Mark[] =>
    statuses.flatMap((status) => (wanted.includes(status) ? (markOfStatus(model, skill, status) ?? []) : []))
  if (statuses.includes('disabled')) return markIf('disabled')
  const marks = [
    ...markIf('broken', 'unchecked', 'unreviewed', 'suspect', 'hidden'),
    injectionMarkOf(context, skill.path),
    ...markIf('tool'),
    ...markIf('pinned'),
    ...model.trialsOf({ path: skill.path }).map((trial) => ({ label: verdictLabel(trial), explanation: describeVerdict(trial) })),
    model.records.get(skill.path)?.loadWhenRelevant && {
      label: t('when relevant'),
      explanation: t('The picker may load it ahead of a turn that it suits.'),
    },
  ]
  return marks.flatMap((mark) => mark || [])
}

function markOfStatus({ library, tools, suspects }: Model, { path, error }: Skill, status: Status): Mark | undefined {
  const mark = (label: string, explanation: string, iconName: string, color?: string): Mark => ({
    label,
    explanation,
    icon: icon(iconName, color),
  })
  switch (status) {
    case 'disabled':
      return mark(t('disabled'), t('DSH does not see it until you enable it.'), 'circle-slash', FADED_COLOR)
    case 'unchecked':
      return mark(t('too large to check'), error!.message, 'warning', WARNING_COLOR)
    case 'broken': {
      const cause = causeOf(error!.message)
      return mark(t('broken: {0}', cause), t('DSH does not load it: {0}', cause), 'error', ERROR_COLOR)
    }
    case 'unreviewed':
      return mark(t('unreviewed'), t('The agent wrote this itself, and you have not reviewed it.'), 'warning', WARNING_COLOR)
    case 'suspect':
      return mark(t('suspect'), describeSuspicion(suspects.get(path)!), 'warning', WARNING_COLOR)
    case 'hidden': {
      const winner = library.hiddenBy.get(path)!
      const label = t('hidden by {0}', vscode.workspace.asRelativePath(winner.folder ?? winner.path))
      return mark(label, t('DSH uses the skill of the same name at {0} instead.', winner.path), 'eye-closed', FADED_COLOR)
    }
    case 'tool': {
      const { label, explanation, phase } = tools.get(path)!
      return mark(label, explanation, 'tools', colorOfTool(phase))
    }
    case 'pinned':
      return mark(t('pinned'), t('It is pinned, so no candidate may change it.'), 'pinned')
    default:
      return undefined
  }
}

function colorOfTool(phase: ToolPhase): string | undefined {
  if (TROUBLED_TOOLS.includes(phase)) return WARNING_COLOR
  return phase === 'running' ? 'charts.green' : undefined
}

function injectionMarkOf(context: Context, path: string): Mark | undefined {
  const injection = injectionOf(context)
  if (injection.report.skills.some(({ impostor }) => impostor === path)) {
    const explanation = t('It has the name of an injected skill, but is not the one that you chose, so it is not injected.')
    return { label: t('not the injected one'), explanation, icon: icon('warning', WARNING_COLOR) }
  }
  const injected = injection.skillAt(path)
  if (!injected) return undefined
  if (!injected.reason && !context.model.isConnected)
    return { label: t('selected, not connected'), explanation: describeNotConnected() }
  if (!injected.reason) return { label: t('injected'), explanation: t('Injected: {0}', describeState(injected)) }
  const label = injected.cause === 'changed' ? t('changed since you approved it') : describeState(injected)
  return { label, explanation: injected.reason, icon: icon('warning', WARNING_COLOR) }
}

function describeUses(model: Model, { path }: Skill): string | undefined {
  const usage = model.usageOf(path)
  const outcomes = (usage && model.outcomes.get(usage.last.skillId)) ?? []
  const bad = outcomes.filter((use) => use.version === outcomes.at(-1)!.version && wentBadly(use)).length
  return (
    usage &&
    joinFacts(
      usage.count === 1 ? t('1 use') : t('{0} uses', usage.count),
      bad > 0 && t('{0} went badly', bad),
      ago(usage.last.at),
    )
  )
}

function explainUses(model: Model, { path }: Skill): string {
  const usage = model.usageOf(path)
  return usage ? joinFacts(describeWays(usage.uses), t('last used {0}', ago(usage.last.at))) : t('Never used.')
}
