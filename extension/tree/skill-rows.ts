import * as vscode from 'vscode'
import { isUnchecked } from '../../core/format/codes.ts'
import { causeOf } from '../../core/format/finding.ts'
import { describeNotConnected, describeState } from '../../core/injection/describe.ts'
import type { Skill } from '../../core/library/skill.ts'
import { t } from '../../core/messages.ts'
import { isRecipe } from '../../core/recipes/inputs.ts'
import type { Destination } from '../../core/shelves/placement.ts'
import type { ToolPhase } from '../../core/tool-skills/tool-state.ts'
import { injectionOf } from '../injection/state.ts'
import type { Model } from '../model/model.ts'
import { canBeInjected, isInjected, skillActions } from '../shell/actions.ts'
import type { Context } from '../shell/context.ts'
import { ago, describeWays, facts } from '../shell/wording.ts'
import { ERROR_COLOR, FADED_COLOR, icon, onClick, type Row, WARNING_COLOR } from './row.ts'

const TROUBLED_TOOLS: ToolPhase[] = ['unapproved', 'changed', 'failed', 'rolled-back', 'no-runner']
const DESCRIPTION_CHARS = 500

/** One thing that sets a skill apart. The first that has an icon gives the row its own. */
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
      const description = facts(...marks.map(({ label }) => label), describeUses(model, skill))
      return {
        label: name,
        description,
        iconPath: marks.find((mark) => mark.icon)?.icon ?? icon('note'),
        checkboxState: checkboxOf(model, skill),
        accessibilityInformation: { label: facts(name, description) },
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
  if (isInjected(model, skill)) return { state: Checked, tooltip: t('Stop injecting') }
  return canBeInjected(model, skill) ? { state: Unchecked, tooltip: t('Inject into every DSH session') } : undefined
}

function marksOf(context: Context, { path, error }: Skill): Mark[] {
  const { model } = context
  const record = model.records.get(path)
  if (record?.disabledFrom)
    return [
      {
        label: t('disabled'),
        explanation: t('DSH does not see it until you enable it.'),
        icon: icon('circle-slash', FADED_COLOR),
      },
    ]
  const winner = model.library.hiddenBy.get(path)
  const tool = model.tools.get(path)
  const marks: (Mark | false | undefined)[] = [
    isUnchecked(error) && { label: t('too large to check'), explanation: error!.message, icon: icon('warning', WARNING_COLOR) },
    error &&
      !isUnchecked(error) && {
        label: t('broken: {0}', causeOf(error.message)),
        explanation: t('DSH does not load it: {0}', causeOf(error.message)),
        icon: icon('error', ERROR_COLOR),
      },
    record?.unreviewedSince !== undefined && {
      label: t('unreviewed'),
      explanation: t('The agent wrote this itself, and you have not reviewed it.'),
      icon: icon('warning', WARNING_COLOR),
    },
    winner && {
      label: t('hidden by {0}', vscode.workspace.asRelativePath(winner.folder ?? winner.path)),
      explanation: t('DSH uses the skill of the same name at {0} instead.', winner.path),
      icon: icon('eye-closed', FADED_COLOR),
    },
    injectionMarkOf(context, path),
    tool && { ...tool, icon: icon('tools', colorOfTool(tool.phase)) },
    record?.pinned && {
      label: t('pinned'),
      explanation: t('It is pinned, so no candidate may change it.'),
      icon: icon('pinned'),
    },
    record?.loadWhenRelevant && {
      label: t('when relevant'),
      explanation: t('The picker may load it ahead of a turn that it suits.'),
    },
  ]
  return marks.flatMap((mark) => mark || [])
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
  return usage && facts(usage.count === 1 ? t('1 use') : t('{0} uses', usage.count), ago(usage.last.at))
}

function explainUses(model: Model, { path }: Skill): string {
  const usage = model.usageOf(path)
  return usage ? facts(describeWays(usage.uses), t('last used {0}', ago(usage.last.at))) : t('Never used.')
}
