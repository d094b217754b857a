import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { t } from '../../../base/messages.ts'
import { Refusal } from '../../../base/refusal.ts'
import { expandFolder } from '../../../store/desk.ts'
import { type GitAddress, parseGitAddress } from './git-address.ts'
import { downloadSource } from './git-source.ts'
import { Repository } from './repository.ts'
import type { SourceOptions } from './source-file.ts'
import type { Source } from './source.ts'

export interface OpenOptions extends SourceOptions {
  /** Where a relative path starts. Without it, only an absolute path is a path. */
  cwd?: string | undefined
  ref?: string | undefined
}

/**
 * Opens what a person typed: a path or the address of a repository. `meanwhile` is called once git is downloading, for
 * work that need not wait.
 */
export async function openSource(typed: string, options: OpenOptions, meanwhile?: () => void): Promise<Source> {
  const { cwd, ref, signal, onProgress } = options
  const address = addressIn(typed, options)
  if (address) {
    const repository = await Repository.open(address, options)
    const download = downloadSource(repository, (percent) => onProgress?.(percent, 100))
    meanwhile?.()
    return download.catch((error: unknown) => {
      repository.git.close()
      throw error
    })
  }
  const path = expandFolder(/^~(?:$|[\\/])/.test(typed) ? typed : resolve(cwd ?? '', typed))
  if (/^[\w+]{2,}:[/:]|^[^/\\]+@[^/\\]*:/.test(typed) && !existsSync(path))
    throw new Refusal(
      'invalid',
      t('That is not the address of a git repository. Use https://…, git@…, or owner/repo for GitHub.'),
    )
  if (ref !== undefined)
    throw new Refusal(
      'invalid',
      t('Only a git address has a ref. For a repository on this machine, put git+file:// before its path.'),
    )
  return (await import('./local-source.ts')).openLocalSource(path, signal)
}

/** `skills/deploy` is a path if there is a folder `skills`, so that a typo in a path is not sent to GitHub. */
function addressIn(typed: string, { cwd, ref }: OpenOptions): GitAddress | undefined {
  const isPath =
    !typed.includes(':') &&
    (/\.(?:zip|skill)$/i.test(typed) || (cwd !== undefined && existsSync(resolve(cwd, typed.split('/')[0]!))))
  return isPath ? undefined : parseGitAddress(typed, ref)
}
