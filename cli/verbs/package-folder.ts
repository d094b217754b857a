import { realpathSync } from 'node:fs'
import { join } from 'node:path'

/** The folder of the package that this CLI runs from. A package manager starts the CLI through a link. */
export function packageFolder(): string {
  return join(realpathSync(process.argv[1] ?? ''), '../..')
}
