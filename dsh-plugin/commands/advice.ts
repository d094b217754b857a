import { Refusal, type RefusalCode } from '../../core/refusal.ts'

export const SECRETS_ADVICE = 'Take it out, or confirm with --allow-secrets.'

/** For `catch`: adds to a refusal the flag that answers it. */
export function withAdvice(advice: Partial<Record<RefusalCode, string>>): (error: unknown) => never {
  return (error) => {
    throw error instanceof Refusal && advice[error.code]
      ? new Refusal(error.code, `${error.message} ${advice[error.code]}`)
      : error
  }
}
