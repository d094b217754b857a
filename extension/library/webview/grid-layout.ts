import type { Card } from '../protocol.ts'
import type { Shelf } from './arrange.ts'

// In CSS pixels; tickets.css draws to the same sizes.
const MIN_CARD_WIDTH = 224
const GAP = 12
export const ROW_HEIGHT = 112
export const HEADING_HEIGHT = 44
const PLANK_HEIGHT = 22

export interface Slot {
  card: Card
  /** The position in `GridLayout.slots`. */
  index: number
  row: number
  column: number
  left: number
  top: number
}

export interface GridLayout {
  cardWidth: number
  height: number
  shelves: { shelf: Shelf; top: number; height: number }[]
  slots: Slot[]
  rows: Slot[][]
}

export function layOut(shelves: Shelf[], width: number): GridLayout {
  const columns = Math.max(1, Math.floor((width + GAP) / (MIN_CARD_WIDTH + GAP)))
  const pitch = Math.floor((width + GAP) / columns)
  const layout: GridLayout = { cardWidth: pitch - GAP, height: 0, shelves: [], slots: [], rows: [] }
  for (const shelf of shelves) {
    const top = layout.height
    shelf.cards.forEach((card, position) => {
      const column = position % columns
      if (column === 0) layout.rows.push([])
      const slot = {
        card,
        column,
        index: layout.slots.length,
        row: layout.rows.length - 1,
        left: column * pitch,
        top: top + HEADING_HEIGHT + Math.floor(position / columns) * ROW_HEIGHT,
      }
      layout.slots.push(slot)
      layout.rows.at(-1)!.push(slot)
    })
    const height = HEADING_HEIGHT + Math.ceil(shelf.cards.length / columns) * ROW_HEIGHT + PLANK_HEIGHT
    layout.shelves.push({ shelf, top, height })
    layout.height += height
  }
  return layout
}

/** The slot that a key leads to from `from`, or `undefined` for a key that does not move. */
export function slotAfterKey({ slots, rows }: GridLayout, from: Slot, key: string, rowsInView: number): Slot | undefined {
  const rowsDown = (count: number): Slot | undefined => {
    const row = rows[Math.min(Math.max(from.row + count, 0), rows.length - 1)]
    return row?.[from.column] ?? row?.at(-1)
  }
  switch (key) {
    case 'ArrowLeft':
      return slots[from.index - 1] ?? from
    case 'ArrowRight':
      return slots[from.index + 1] ?? from
    case 'ArrowUp':
      return rowsDown(-1)
    case 'ArrowDown':
      return rowsDown(1)
    case 'PageUp':
      return rowsDown(-rowsInView)
    case 'PageDown':
      return rowsDown(rowsInView)
    case 'Home':
      return slots[0]
    case 'End':
      return slots.at(-1)
    default:
      return undefined
  }
}
