import type { Turn } from '../../core/library/sessions/turn.ts'
import { worthRemembering } from '../../core/text/secrets/mask.ts'
import { mask } from './masking.ts'

/** The secrets revealed in one session's turns. A later turn may repeat one without its label. Never store them. */
export class SessionSecrets {
  private readonly unread: Turn[] = []
  private readonly earlier: () => Promise<Turn[]>
  private found: Promise<string[]> | undefined
  private lastAnswer = ''

  /** `earlier` returns the turns from before the first call of `add`. */
  constructor(earlier: () => Promise<Turn[]>) {
    this.earlier = earlier
  }

  add(turn: Turn): void {
    this.unread.push(turn)
  }

  /** Searches each turn once, on demand. After one failure this always rejects, so nothing is stored unmasked. */
  all(): Promise<string[]> {
    const turns = this.unread.splice(0)
    const before = this.found ?? this.earlier().then((earlier) => this.search([], earlier))
    return (this.found = before.then((secrets) => this.search(secrets, turns)))
  }

  private async search(known: string[], turns: Turn[]): Promise<string[]> {
    let secrets = known
    for (const turn of turns) {
      secrets = worthRemembering([...secrets, ...(await mask('secretsOfTurn', { ...turn, lastAnswer: this.lastAnswer }))])
      this.lastAnswer = turn.answer
    }
    return secrets
  }
}
