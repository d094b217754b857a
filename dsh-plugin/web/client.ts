import { useTranslations } from '../../core/base/messages.ts'
import { type ComposerLine, composerLine, type LineFacts } from '../../core/features/offering/index.ts'
import { PACKAGE_NAME } from '../../core/features/setup/index.ts'
import chinese from '../../l10n/bundle.l10n.zh-cn.json' with { type: 'json' }
import { LINE_ROUTE, type ServedLine } from './protocol.ts'

const BELOW = 'conversation.composer.dock'
/** The screen for a new session has no slot below its composer. */
const ABOVE = 'conversation.input.dock'

/** The part of React that this file uses. DSH Web provides React to its plugins. */
interface React {
  createElement(tag: unknown, props: object, ...children: unknown[]): unknown
  useState<T>(): [T | undefined, (value: T | undefined) => void]
  useEffect(effect: () => () => void, dependencies: unknown[]): void
  useSyncExternalStore<T>(subscribe: (listener: () => void) => () => void, read: () => T): T
}

interface ClientContext {
  slots: {
    inject(slot: string, register: () => unknown): void
    register(entry: { name: string; id: string; order: number }, component: (props: { sessionId: string }) => unknown): unknown
  }
}

declare const __ModuleLoader__: { load(module: { id: string; factory(require: (name: 'react') => React): object }): void }

/** Uses DSH's CSS variables, so the line matches DSH's statistics in both themes. */
const STYLE = {
  boxSizing: 'border-box',
  width: '100%',
  paddingInline: 'var(--dsh-composer-side-clearance)',
  color: 'var(--dsw-alias-label-tertiary)',
  fontSize: 12,
  lineHeight: '20px',
  textAlign: 'center',
  order: 1,
  flex: 'none',
  overflowWrap: 'anywhere',
}

/** In DSH 0.2 the slot shares one row with DSH's counters, and would cut them short. This gives the line a row of its own. */
const OWN_ROW = '[data-composer-dock]:has([data-skill-desk]) { flex-wrap: wrap; row-gap: 0 }'

/** DSH keeps the page's `lang` at the language chosen in its settings. */
function inPageLanguage(facts: LineFacts): ComposerLine {
  useTranslations({ contents: document.documentElement.lang.startsWith('zh') ? chinese : {} })
  return composerLine(facts)
}

function follow(sessionId: string, show: (line: ComposerLine | undefined) => void): () => void {
  let source: EventSource | undefined
  const connect = (): void => {
    source?.close()
    // A browser allows only six connections per host, so a hidden tab closes its connection.
    if (document.hidden) return
    source = new EventSource(`${LINE_ROUTE}?session=${encodeURIComponent(sessionId)}`)
    source.onmessage = ({ data }: MessageEvent<string>) => show(inPageLanguage((JSON.parse(data) as ServedLine).facts))
    source.onerror = () => show(undefined)
  }
  connect()
  document.addEventListener('visibilitychange', connect)
  const language = new MutationObserver(connect)
  language.observe(document.documentElement, { attributeFilter: ['lang'] })
  return () => {
    language.disconnect()
    document.removeEventListener('visibilitychange', connect)
    source?.close()
  }
}

__ModuleLoader__.load({
  id: PACKAGE_NAME,
  factory(require) {
    const react = require('react')

    function Line({ sessionId }: { sessionId: string }): unknown {
      const [line, setLine] = react.useState<ComposerLine>()
      react.useEffect(() => follow(sessionId, setLine), [sessionId])
      if (!line) return null
      const style = line.needsAttention ? { ...STYLE, color: 'var(--dsw-alias-state-warn-label)' } : STYLE
      const props = { key: 'line', 'data-skill-desk': 'line', title: line.details, style }
      return [
        react.createElement('style', { key: 'style' }, OWN_ROW),
        react.createElement('div', props, `Skill Desk: ${line.parts.join(' · ')}`),
      ]
    }

    const withLineBelow = new Set<string>()
    const changes = new EventTarget()
    const subscribe = (listener: () => void): (() => void) => {
      changes.addEventListener('change', listener)
      return () => changes.removeEventListener('change', listener)
    }

    function LineBelow({ sessionId }: { sessionId: string }): unknown {
      react.useEffect(() => {
        withLineBelow.add(sessionId)
        changes.dispatchEvent(new Event('change'))
        return () => {
          withLineBelow.delete(sessionId)
          changes.dispatchEvent(new Event('change'))
        }
      }, [sessionId])
      return react.createElement(Line, { sessionId })
    }

    function LineAbove({ sessionId }: { sessionId: string }): unknown {
      const isBelow = react.useSyncExternalStore(subscribe, () => withLineBelow.has(sessionId))
      return isBelow ? null : react.createElement(Line, { sessionId })
    }

    return {
      inject: ['slots'],
      apply({ slots }: ClientContext) {
        for (const [name, component] of Object.entries({ [BELOW]: LineBelow, [ABOVE]: LineAbove }))
          slots.inject(name, () => slots.register({ name, id: 'skill-desk', order: 10 }, component))
      },
    }
  },
})
