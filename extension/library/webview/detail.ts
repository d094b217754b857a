import { t } from '../../../core/base/messages.ts'
import type { Action, Detail, Relative } from '../protocol.ts'
import { button, type Child, html, svg } from './dom.ts'
import { type GoTo, mention } from './mention.ts'
import { outcomePlot } from './outcome-plot.ts'
import { usePlot } from './use-plot.ts'
import { formatMoment, sectionName, stampsOf } from './wording.ts'

/** A skill's further actions are collapsed, so that its facts stay visible. A candidate has few facts and shows every action. */
const SKILL_ACTIONS_IN_VIEW = 3
const VERSIONS_IN_VIEW = 5

export function actionButtons(actions: Action[], act: (actionId: string) => void): HTMLElement[] {
  return actions.map(({ id, title }, index) =>
    button({ class: index === 0 ? 'action main' : 'action', 'data-key': id }, () => act(id), title),
  )
}

function section(title: string, content: HTMLElement): HTMLElement {
  return html('section', {}, html('h3', {}, title), content)
}

function versionList(versions: Detail['versions']): HTMLElement {
  if (versions.length === 0) return html('p', { class: 'quiet' }, t('No change has been recorded.'))
  const older = versions.length - VERSIONS_IN_VIEW
  return html(
    'ol',
    { class: 'versions' },
    ...versions
      .slice(0, VERSIONS_IN_VIEW)
      .map(({ number, at, origin }) =>
        html('li', {}, html('b', {}, `v${number}`), html('span', {}, origin), html('time', {}, formatMoment(at))),
      ),
    older > 0 && html('li', { class: 'quiet' }, t('and {0} older', older)),
  )
}

export function detailView(detail: Detail, act: (actionId: string) => void, goTo: GoTo): Child[] {
  const { card, purpose, warnings, facts, versions, dailyUses, outcomes } = detail
  const buttons = actionButtons(detail.actions, act)
  const isSkill = card.section !== 'pending'
  const inView = isSkill ? SKILL_ACTIONS_IN_VIEW : buttons.length
  return [
    html(
      'header',
      { 'data-section': card.section, 'data-state': card.states[0] },
      html('h2', {}, card.name),
      html('span', { class: 'plaque' }, sectionName(card.section)),
      ...stampsOf(card).map((stamp) => html('span', { class: 'stamp' }, stamp)),
    ),
    ...warnings.map((warning) => html('p', { class: 'warning' }, warning)),
    html('p', { class: 'purpose' }, purpose),
    html('div', { class: 'actions' }, ...buttons.slice(0, inView)),
    buttons.length > inView &&
      html(
        'details',
        {},
        html('summary', { 'data-key': 'more' }, t('More actions')),
        html('div', { class: 'actions' }, ...buttons.slice(inView)),
      ),
    html('dl', {}, ...facts.flatMap(({ label, value }) => [html('dt', {}, label), html('dd', {}, value)])),
    outcomes.length > 0 && section(t('Outcomes'), outcomePlot(outcomes, act)),
    isSkill && section(t('Recent use'), usePlot(dailyUses)),
    (isSkill || detail.parents.length > 0) && section(t('Lineage'), lineageGraph(detail, goTo)),
    isSkill && section(t('Versions'), versionList(versions)),
  ]
}

const PER_ROW = 3

/** Square lines from the middle of one edge to the middle of each of `count` columns on the other. */
function branches(count: number, towards: 'up' | 'down'): SVGElement {
  const [trunk, tips] = towards === 'up' ? [20, 0] : [0, 20]
  const d = Array.from({ length: count }, (_, column) => `M50 ${trunk}V10H${(100 * (column + 0.5)) / count}V${tips}`).join('')
  return svg(
    'svg',
    { class: 'branches', viewBox: '0 0 100 20', preserveAspectRatio: 'none', 'aria-hidden': 'true' },
    svg('path', { d }),
  )
}

function generation(label: string, relatives: Relative[], goTo: GoTo): HTMLElement {
  return html(
    'ul',
    { class: 'generation', 'aria-label': label },
    ...relatives.map((relative) => html('li', {}, mention(relative, goTo), html('small', {}, relative.relation))),
  )
}

/** Draws a skill's parents above it and its children below it. */
function lineageGraph({ card, parents, children }: Detail, goTo: GoTo): HTMLElement {
  return html(
    'div',
    { class: 'lineage' },
    parents.length > 0 && generation(t('Came from'), parents, goTo),
    parents.length > 0 && branches(Math.min(parents.length, PER_ROW), 'up'),
    html('span', { class: 'lineage-self' }, card.name),
    children.length > 0 && branches(Math.min(children.length, PER_ROW), 'down'),
    children.length > 0 && generation(t('Led to'), children, goTo),
    parents.length + children.length === 0 && html('small', {}, t('The first of its line.')),
  )
}
