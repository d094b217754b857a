import { t } from '../../../base/messages.ts'
import { Refusal } from '../../../base/refusal.ts'
import { isClutter } from '../../../text/local-files.ts'
import { FileIndex } from './file-index.ts'
import { repositoryKey } from './git-address.ts'
import { withLinksFollowed, withLocalFilesNamed } from './listed-files.ts'
import type { Repository } from './repository.ts'
import type { Source } from './source.ts'

/** Downloads the newest commit of a repository. Closing the source closes the repository. */
export async function downloadSource(repository: Repository, onPercent?: (percent: number) => void): Promise<Source> {
  const { source: label, folder: scope = '' } = repository.address
  const commit = await repository.download(onPercent)
  const listed = (await repository.listFiles(commit)).filter(({ path }) => !path.split('/').some(isClutter))
  await repository.load(listed.filter(({ isLink }) => isLink))
  const files = withLocalFilesNamed(withLinksFollowed(label, listed))
  const index = new FileIndex(files)
  if (scope !== '' && index.find(scope).length === 0) throw new Refusal('not-found', t('{0} has no folder {1}.', label, scope))
  return {
    label,
    name: repositoryKey(label).split('/').at(-1)!,
    scope,
    files,
    ...(index.fileAt(scope) && { namedFile: scope }),
    git: { repository, commit },
    find: (path) => index.find(path),
    load: (wanted) => repository.load(wanted),
    close: repository.git.close,
  }
}
