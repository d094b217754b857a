import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import {
  describeUse,
  describeVerdict,
  describeVersionStats,
  type SubjectName,
  versionLabel,
  type VersionStats,
} from '../../core/features/evidence/index.ts'
import { toLine } from '../../core/library/activity/activity.ts'
import { describeSuspicion } from '../../core/library/activity/suspects.ts'
import { wentBadly } from '../../core/library/activity/use-outcomes.ts'
import { describeOrigin } from '../../core/library/skills/versions.ts'
import { isInside } from '../../core/store/paths.ts'
import { catalogLine } from '../../core/text/stock-catalog.ts'
import { estimateTokens } from '../../core/text/tokens.ts'
import type { Context } from '../commands/context.ts'
import { describeWays, timeLabel } from '../dialogs/labels.ts'
import { injectionOf } from '../injection/state.ts'
import { Model } from '../model/model.ts'
import { actionIdOf, actionsFor } from './actions.ts'
import type { CandidateItem, LibraryItem, SkillItem } from './cards.ts'
import { countByDay, dayInWords } from './days.ts'
import { lineageOf } from './lineage.ts'
import type { Card, Detail } from './protocol.ts'
import { remarkOnCandidate, remarkOnSkill } from './remark.ts'

const MAX_PURPOSE_CHARS = 1024
const PLOTTED_VERSIONS = 4
const PLOTTED_USES = 20

type CardOf = (id: string) => Card | undefined
type DetailFields = Omit<Detail, 'card' | 'actions'>

export async function detailOf(context: Context, item: LibraryItem, cardOf: CardOf): Promise<Detail> {
  const fields = 'candidate' in item ? ofCandidate(context, item, cardOf) : await ofSkill(context, item, cardOf)
  return {
    ...fields,
    card: item.card,
    purpose: toLine(fields.purpose, MAX_PURPOSE_CHARS),
    actions: actionsFor(context, item).map(({ id, title }) => ({ id, title })),
  }
}

function dayOf(at: string): string {
  return dayInWords(Date.parse(at), Date.now(), vscode.env.language)
}

/** The facts that have a value. */
function facts(...pairs: [label: string, value: string | false | undefined][]): Detail['facts'] {
  return pairs.flatMap(([label, value]) => (value ? [{ label, value }] : []))
}

function ofCandidate({ model }: Context, { candidate, description }: CandidateItem, cardOf: CardOf): DetailFields {
  const { evidence, proposals, sources, reason, createdAt } = candidate
  const bases = [...proposals.flatMap(({ target }) => target ?? []), ...sources]
  return {
    purpose: description,
    warnings: model.notesOn(candidate.id).map(({ message }) => message),
    facts: facts([t('Task'), evidence[0]?.task], [t('Reason'), reason], ...trialFacts(model, { candidateId: candidate.id })),
    parents: bases.map(({ id, name }) => ({ name, cardId: cardOf(id)?.id, relation: t('as it is today') })),
    children: [],
    versions: [],
    dailyUses: [],
    outcomes: [],
    remark: remarkOnCandidate(dayOf(createdAt), evidence.length),
  }
}

async function ofSkill(context: Context, { skill, card }: SkillItem, cardOf: CardOf): Promise<DetailFields> {
  const { model, worker } = context
  const record = model.recordOf(skill.path)
  const usage = model.usageOf(skill.path)
  const uses = usage?.uses ?? []
  const winner = model.library.hiddenBy.get(skill.path)
  const versions = await worker.run('versions', record.id)
  const { origin } = record
  const suspicion = model.suspects.get(skill.path)
  const stats = model.outcomes.has(record.id) ? (await worker.run('useStats', skill.path)).versions : []
  const listedTokens = estimateTokens(catalogLine(skill.name, skill.description))
  return {
    purpose: skill.description,
    warnings: [
      skill.error?.message,
      winner && t('DSH loads {0} in its place.', shortPath(context, winner.path)),
      injectionOf(context).skillAt(skill.path)?.reason,
      suspicion && describeSuspicion(suspicion),
    ].flatMap((warning) => warning || []),
    facts: facts(
      [
        t('Origin'),
        origin?.task
          ? t('Drafted from “{0}”', origin.task)
          : describeOrigin(origin ? 'accept' : (versions[0]?.origin ?? 'found')),
      ],
      [t('File'), shortPath(context, (record.disabledFrom ?? skill).path)],
      [t('Cost'), card.tokens !== undefined && t('≈{0} tokens when listed, ≈{1} when loaded', listedTokens, card.tokens)],
      [t('Uses'), describeWays(uses)],
      ...trialFacts(model, { path: skill.path }),
      [t('Tool'), model.tools.get(skill.path)?.explanation],
    ),
    ...lineageOf(record, model.records.values(), cardOf),
    versions: versions
      .map(({ at, origin }, index) => ({ number: index + 1, at: Date.parse(at), origin: describeOrigin(origin) }))
      .reverse(),
    dailyUses: countByDay(
      uses.map(({ at }) => Date.parse(at)),
      Date.now(),
    ),
    outcomes: stats.slice(-PLOTTED_VERSIONS).reverse().map(plotOf),
    remark: remarkOnSkill(card, {
      acceptedOn: origin && dayOf(origin.at),
      lastUsedOn: usage && dayOf(usage.last.at),
      parentCount: record.parents?.length ?? 0,
    }),
  }
}

function trialFacts(model: Model, name: SubjectName): [string, string][] {
  return model.trialsOf(name).map((trial) => [trial.kind === 'tasks' ? t('Trial') : t('Triggers'), describeVerdict(trial)])
}

function plotOf(version: VersionStats): Detail['outcomes'][number] {
  const points = version.uses.slice(-PLOTTED_USES).map((use) => ({
    actionId: actionIdOf(use),
    label: `${timeLabel(use.at)}: ${describeUse(use)}`,
    tokens: use.tokens,
    wentBadly: wentBadly(use),
  }))
  return { label: versionLabel(version), summary: describeVersionStats(version), points }
}

function shortPath({ desk }: Context, path: string): string {
  return isInside(desk.dshHome, path) ? `$DSH_HOME${path.slice(desk.dshHome.length)}` : vscode.workspace.asRelativePath(path)
}
