import type { Card } from '../../../extension/library/protocol.ts'

export function card(name: string, more: Partial<Card> = {}): Card {
  return { id: name, name, summary: '', section: 'user', states: [], uses: 0, ...more }
}
