/** One thing that Doctor found, good or bad. */
export interface Verdict {
  level: 'ok' | 'warning' | 'error'
  summary: string
  advice?: string
  /** Set if one command carries out the advice. */
  remedy?: 'connect' | 'mend-sessions'
}

export interface Section {
  id: 'home' | 'plugin' | 'versions' | 'options' | 'roots' | 'state' | 'sessions' | 'errors'
  title: string
  verdicts: Verdict[]
}

export function ok(summary: string): Verdict {
  return { level: 'ok', summary }
}

export function warning(summary: string, advice?: string): Verdict {
  return { level: 'warning', summary, advice }
}

export function failure(summary: string, advice?: string): Verdict {
  return { level: 'error', summary, advice }
}
