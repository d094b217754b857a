import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'

const CHANGING_CALLS = ['writeFileSync', 'renameSync', 'unlinkSync', 'rmdirSync', 'symlinkSync'] as const

/** Runs `before` ahead of every call that changes the disk. Import it before the code under test. */
export const hooks: { before?: (call: string, args: unknown[], original: (...args: unknown[]) => unknown) => void } = {}

for (const call of CHANGING_CALLS) {
  const original = fs[call] as (...args: unknown[]) => unknown
  Object.assign(fs, {
    [call]: (...args: unknown[]) => {
      // Removing what is not there is no step.
      if (call !== 'unlinkSync' || fs.lstatSync(args[0] as string, { throwIfNoEntry: false })) hooks.before?.(call, args, original)
      return original(...args)
    },
  })
}
syncBuiltinESMExports()
