// Reads what a person types or pastes as the address of a git repository.
import { t } from '../../../base/messages.ts'
import { Refusal } from '../../../base/refusal.ts'
import { decodePath } from '../../../library/references/references.ts'

export interface GitAddress {
  /** What git is given. It may hold a password, so it is never stored or shown. */
  url: string
  /** The URL without its credentials. */
  source: string
  /** A branch, tag or commit. Without one, the default branch is meant. */
  ref?: string | undefined
  /** The only folder to take skills from. */
  folder?: string | undefined
  /** A web link's ref and folder. A branch's name may have slashes, so only the repository can tell them apart. */
  refAndFolder?: string | undefined
}

const URL_SCHEME = /^(?:git\+)?((?:https?|ssh|git|file):\/\/.+)$/i
const SSH_SHORTHAND = /^(?:\w[\w.-]*@\w[\w.-]*|\w[\w-]*(?:\.[\w-]+)+):(?![:-])\S+$/
const GITHUB_SHORTHAND = /^(?:github:)?([a-z\d][a-z\d-]*)\/(?!\.\.?(?:\/|$))([\w.-]+)(?:\/([^@]*))?(?:@(.+))?$/i
const WELL_KNOWN_HOST = /^(?:www\.)?(?:github\.com|gitlab\.com|gitee\.com|codeberg\.org|bitbucket\.org)\//i
const WEB_LINK = /^(https?:\/\/[^/]+\/(?:[^/]+\/[^/]+|.+?(?=\/-\/)))(?:\/-)?\/(?:tree|blob|commit|src\/branch)\/(.+)$/i
const RAW_LINK = /^https:\/\/raw\.githubusercontent\.com\/([^/]+\/[^/]+)\/(?:refs\/heads\/)?(.+)$/i

/** `undefined` if the text is not an address. A `ref` that is given wins over one in the address. */
export function parseGitAddress(typed: string, ref?: string): GitAddress | undefined {
  const [, written = '', fragment] = /^([^#]*)(?:#(.*))?$/s.exec(typed.trim())!
  const address = /\p{Cc}/u.test(typed.trim())
    ? undefined
    : readAddress(WELL_KNOWN_HOST.test(written) ? `https://${written}` : written)
  if (!address) return undefined
  // In a web link, the fragment names a heading or a line.
  const wanted = ref ?? address.ref ?? (address.refAndFolder || fragment === 'readme' ? undefined : fragment || undefined)
  if (wanted !== undefined) requireRef(wanted)
  return { ...address, source: withoutCredentials(address.url), ref: wanted }
}

/** Over HTTP, even a user name alone may be a token. */
export function withoutCredentials(url: string): string {
  return url.replace(/^(https?:\/\/)[^/]*@/i, '$1').replace(/^(\w+:\/\/[^/:]*):[^/]*@/, '$1@')
}

function readAddress(written: string): Omit<GitAddress, 'source'> | undefined {
  const url = URL_SCHEME.exec(written)?.[1]
  if (url !== undefined) return /^\w+:\/\/(?:[^/]*@)?-/.test(url) ? undefined : readUrl(url)
  const [, owner, repository, folder, ref] = GITHUB_SHORTHAND.exec(written) ?? []
  if (repository !== undefined) return { url: onGitHub(`${owner}/${repository}`), folder: folder && folderOf(folder), ref }
  return SSH_SHORTHAND.test(written) ? { url: written } : undefined
}

function readUrl(written: string): Omit<GitAddress, 'source'> {
  if (!/^http/i.test(written)) return { url: written }
  const url = written.replace(/\?.*/, '').replace(/\/+$/, '')
  const [, repository, rawPath] = RAW_LINK.exec(url) ?? []
  if (rawPath) return { url: onGitHub(repository!), refAndFolder: folderOf(decodePath(rawPath)) }
  const [, page = url, path] = WEB_LINK.exec(url) ?? []
  const onHub = /^https:\/\/(?:www\.)?github\.com\/([^/]+\/[^/]+)$/i.exec(page)?.[1]
  return { url: onHub ? onGitHub(onHub) : page, refAndFolder: path && folderOf(decodePath(path)) }
}

function onGitHub(repository: string): string {
  return `https://github.com/${repository.replace(/\.git$/, '')}.git`
}

/** A link to a SKILL.md stands for its folder. */
function folderOf(path: string): string {
  return path.replace(/(?:^|\/)skill\.md$|\/+$/i, '')
}

/** Git would read some other texts as an option, or as a place to write to. */
export function requireRef(ref: string): void {
  if (/^$|^[-+]|[\p{Cc}\s~^:?*[\\]|\.\.|@\{/u.test(ref))
    throw new Refusal('invalid', t('"{0}" is not the name of a branch, a tag or a commit.', ref))
}

/** The same for the HTTPS and SSH addresses of one repository. */
export function repositoryKey(source: string): string {
  return source
    .replace(/^\w+:\/\/(?:[^/]*@)?|^[^/]*@/, '')
    .replace(/^([^/:]+):(?:\d+\/)?/, '$1/')
    .replace(/(?:\/?\.git)?\/*$/, '')
    .toLowerCase()
}
