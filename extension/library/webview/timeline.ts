import { t } from '../../../core/base/messages.ts'
import type { Turn, TurnEvent } from '../protocol.ts'
import { html } from './dom.ts'
import { type GoTo, mention } from './mention.ts'
import { formatMoment } from './wording.ts'

function eventLine({ kind, skills, why }: TurnEvent, goTo: GoTo): HTMLElement {
  const label = {
    injected: t('Injected'),
    picked: t('Picked'),
    loaded: t('Loaded'),
    drafted: t('Drafted'),
    'not-drafted': t('Nothing drafted'),
    note: t('Note'),
  }
  return html(
    'li',
    { 'data-kind': kind },
    html('b', {}, label[kind]),
    html('div', {}, ...skills.map((skill) => mention(skill, goTo)), why !== '' && html('p', {}, why)),
  )
}

export function timelineView(turns: Turn[], goTo: GoTo): HTMLElement {
  if (turns.length === 0) {
    return html(
      'p',
      { class: 'quiet' },
      t('No turns yet. Each DSH turn will show here with the skills that it used and what was drafted from it.'),
    )
  }
  return html(
    'ol',
    { class: 'timeline' },
    ...turns.map(({ at, title, events }) =>
      html(
        'li',
        {},
        html('time', {}, formatMoment(at)),
        html('h3', {}, title),
        html('ul', {}, ...events.map((event) => eventLine(event, goTo))),
      ),
    ),
  )
}
