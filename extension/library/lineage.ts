import { t } from '../../core/base/messages.ts'
import type { Parent, SkillRecord } from '../../core/library/skills/records.ts'
import type { Card, Detail } from './protocol.ts'

function relationName(relation: Parent['relation']): string {
  return {
    derived: t('derived'),
    copy: t('copied'),
    merge: t('merged'),
    split: t('split'),
    replace: t('replaced'),
    compose: t('composed'),
  }[relation]
}

/** Lists direct parents and children. A retired parent is listed by name without a card. A retired child is left out. */
export function lineageOf(
  { id, parents = [] }: SkillRecord,
  records: Iterable<SkillRecord>,
  cardOf: (id: string) => Card | undefined,
): Pick<Detail, 'parents' | 'children'> {
  const children = [...records].flatMap((record) => {
    const link = record.parents?.find((parent) => parent.id === id)
    const card = link && record.id !== id ? cardOf(record.id) : undefined
    return link && card ? [{ name: card.name, cardId: card.id, relation: relationName(link.relation) }] : []
  })
  return {
    parents: parents.map((parent) => {
      const card = parent.id === id ? undefined : cardOf(parent.id)
      return { name: card?.name ?? parent.name, cardId: card?.id, relation: relationName(parent.relation) }
    }),
    children,
  }
}
