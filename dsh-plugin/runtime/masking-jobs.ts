import { prepareTurn, secretsOfTurn } from '../../core/features/learning/index.ts'
import { secretsIn } from '../../core/text/secrets/mask-json.ts'
import { maskExcerpt, maskSecrets } from '../../core/text/secrets/mask.ts'

/** Jobs that can be slow, because their time grows with the size of pasted text or tool output. */
export const MASKING_JOBS = { maskExcerpt, maskSecrets, prepareTurn, secretsIn, secretsOfTurn }

export type MaskingJobs = typeof MASKING_JOBS

export interface MaskingCall {
  job: keyof MaskingJobs
  args: unknown[]
}

export function runMaskingCall({ job, args }: MaskingCall): unknown {
  return (MASKING_JOBS[job] as (...args: unknown[]) => unknown)(...args)
}
