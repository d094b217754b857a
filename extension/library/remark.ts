// The remarks of Mira, the Library's librarian character. Each sentence states one recorded fact, never an opinion.
import { t } from '../../core/base/messages.ts'
import type { Status } from '../../core/library/status.ts'
import type { Card } from './protocol.ts'

/** The days are in words, such as "yesterday". */
export interface KnownFacts {
  acceptedOn: string | undefined
  lastUsedOn: string | undefined
  parentCount: number
}

function aboutState(state: Status | undefined): string | undefined {
  switch (state) {
    case 'broken':
      return t('DSH cannot load this one, so the agent does not see it.')
    case 'unreviewed':
      return t('The agent wrote this itself, and you have not reviewed it yet.')
    case 'unapproved':
      return t('This one carries code that will not run until you approve it.')
    case 'suspect':
      return t('This one has gone badly of late, so it may need a repair.')
    case 'hidden':
      return t('Another skill has the same name, and DSH loads that one instead.')
    case 'disabled':
      return t('You put this one away, so DSH does not see it.')
    case 'injected':
      return t('You chose this one to be injected, so the agent need not look for it.')
    default:
      return undefined
  }
}

function aboutOrigin({ acceptedOn, parentCount }: KnownFacts): string {
  if (acceptedOn === undefined) return t('This one did not start as a candidate; I found it on the shelf.')
  if (parentCount > 1) return t('This one grew out of {0} other skills, and you accepted it {1}.', parentCount, acceptedOn)
  return t('You accepted this one {0}.', acceptedOn)
}

function aboutUse(uses: number, lastUsedOn: string | undefined): string {
  if (lastUsedOn === undefined) return t('I have no record of its use.')
  return uses === 1
    ? t('It was used once, {0}.', lastUsedOn)
    : t('It has been used {0} times, most recently {1}.', uses, lastUsedOn)
}

export function remarkOnSkill({ states, uses }: Card, known: KnownFacts): string[] {
  return [aboutState(states[0]) ?? aboutOrigin(known), aboutUse(uses, known.lastUsedOn)]
}

export function remarkOnCandidate(arrivedOn: string, turns: number): string[] {
  const arrival =
    turns > 1 ? t('This arrived {0}, and {1} turns support it.', arrivedOn, turns) : t('This arrived {0}.', arrivedOn)
  return [arrival, t('The agent will not see it unless you accept it.')]
}
