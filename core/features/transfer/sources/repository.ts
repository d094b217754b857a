// Reads a remote repository. Nothing is checked out, so no filter or hook runs and no link is made.
import { t } from '../../../base/messages.ts'
import { Refusal } from '../../../base/refusal.ts'
import type { Commit } from '../../../library/skills/imported.ts'
import { type GitAddress, requireRef } from './git-address.ts'
import { GitFailure, GitProcesses } from './git-process.ts'
import { isLinkMode, type ListedFile } from './listed-files.ts'
import type { SourceFile, SourceOptions } from './source-file.ts'

const HISTORY_DEPTH = 1000
const MAX_TREE_FILES = 200_000
const FULL_COMMIT = /^[0-9a-f]{40}$/
const SHORT_COMMIT = /^[0-9a-f]{7,40}$/
const TREE_ENTRY = /^(\d+) (\w+) (\w+) +(\S+)\t(.*)$/s

export class Repository {
  readonly address: GitAddress
  readonly git: GitProcesses
  readonly #contents = new Map<string, Buffer>()
  #history: Promise<void> | undefined

  private constructor(address: GitAddress, git: GitProcesses) {
    this.address = address
    this.git = git
  }

  /** Nothing is downloaded yet. Close its `git` when you are done. */
  static async open(address: GitAddress, options: SourceOptions): Promise<Repository> {
    const git = new GitProcesses(address, options)
    try {
      await git.run(['init', '--quiet', '--bare', '--template='])
      return new Repository(address.refAndFolder ? await splitLink(git, address) : address, git)
    } catch (error) {
      git.close()
      throw error
    }
  }

  /** The commit that the ref names now, without a download. `undefined` if only a download can tell. */
  async askForTip(): Promise<string | undefined> {
    const { url, ref = 'HEAD' } = this.address
    if (FULL_COMMIT.test(ref)) return ref
    const refs = await listRefs(this.git, url, [ref, `${ref}^{}`])
    return [ref, `refs/tags/${ref}^{}`, `refs/tags/${ref}`, `refs/heads/${ref}`].map((name) => refs.get(name)).find(Boolean)
  }

  /** Downloads the ref's newest commit, and returns its id. */
  async download(onPercent?: (percent: number) => void): Promise<string> {
    const { source, ref } = this.address
    const commitOf = async (name: string): Promise<string> =>
      (await this.#text('rev-parse', '--verify', `${name}^{commit}`)).trim()
    const noRef = (): never => {
      throw new Refusal(
        'not-found',
        ref
          ? t('{0} has no branch, tag or commit "{1}".', source, ref)
          : t('{0} has no default branch. It may be empty.', source),
      )
    }
    try {
      await this.#fetch([ref ?? 'HEAD'], 1, onPercent)
      return await commitOf('FETCH_HEAD')
    } catch (error) {
      if (!(error instanceof GitFailure) || !/find remote ref|not our ref|unadvertised/.test(error.output)) throw error
      if (ref === undefined || !SHORT_COMMIT.test(ref)) return noRef()
      // A server hands out a commit only by its whole id, if at all.
      await (this.#history = this.#fetch(['refs/heads/*:refs/heads/*'], undefined, onPercent))
      return commitOf(ref).catch(noRef)
    }
  }

  /** The files of a commit, or of one folder in it. Call `load` before you read one. */
  async listFiles(commit: string, folder = ''): Promise<ListedFile[]> {
    const entries = (await this.#text('ls-tree', '-r', '-l', '-z', commit, ...(folder ? ['--', `${folder}/`] : [])))
      .split('\0')
      .slice(0, -1)
    if (entries.length > MAX_TREE_FILES)
      throw new Refusal('limit', t('{0} holds more than the limit of 200,000 files for a repository.', this.address.source))
    return entries.map((entry) => {
      const [, octal, type, objectId, size, path] = TREE_ENTRY.exec(entry) as unknown as string[] as [
        string,
        string,
        string,
        string,
        string,
        string,
      ]
      const mode = parseInt(octal, 8)
      if (type === 'commit') return { path, bytes: 0, executable: false, isSubmodule: true, read: () => Buffer.alloc(0) }
      const read = (): Buffer => this.#contents.get(objectId)!
      return { path, objectId, bytes: Number(size), executable: (mode & 0o100) !== 0, isLink: isLinkMode(mode), read }
    })
  }

  async load(files: SourceFile[]): Promise<void> {
    const wanted = new Set(files.flatMap(({ objectId }) => (objectId && !this.#contents.has(objectId) ? objectId : [])))
    if (wanted.size === 0) return
    const output = await this.git.run(['cat-file', '--batch', '--buffer'], { input: `${[...wanted].join('\n')}\n` })
    let position = 0
    for (const objectId of wanted) {
      const start = output.indexOf('\n', position) + 1
      const size = Number(output.toString('latin1', position, start).split(' ')[2])
      if (Number.isNaN(size)) throw new GitFailure(this.address, `object ${objectId} is missing`)
      this.#contents.set(objectId, output.subarray(start, start + size))
      position = start + size + 1
    }
  }

  /** Whether `commit` is among the commits that lead to the ref. */
  async knows(commit: string): Promise<boolean> {
    await this.#downloadHistory()
    return (await this.objectAt(commit, '')) !== undefined
  }

  /** The id of the file or folder at a path of a commit. */
  async objectAt(commit: string, path: string): Promise<string | undefined> {
    const answer = await this.git.run(['cat-file', '--batch-check=%(objectname)'], { input: `${commit}:${path}\n` })
    return /^\w+(?=\n$)/.exec(answer.toString())?.[0]
  }

  /** The commits after `since` that touch the paths, newest first. */
  async listCommits(tip: string, since: string | undefined, paths: string[]): Promise<Commit[]> {
    await this.#downloadHistory()
    const range = since === undefined ? tip : `${since}..${tip}`
    const lines = await this.#text(
      'rev-list',
      '--encoding=UTF-8',
      '--format=%x00%H%x00%as%x00%an%x00%s',
      range,
      '--',
      ...paths.map((path) => path || '.'),
    )
    return lines.split('\n').flatMap((line) => {
      const [, id, date = '', author = '', subject = ''] = line.split('\0')
      return id === undefined ? [] : { id, date, author: author.slice(0, 100), subject: subject.slice(0, 200) }
    })
  }

  #downloadHistory(): Promise<void> {
    return (this.#history ??= this.#fetch([this.address.ref ?? 'HEAD'], HISTORY_DEPTH))
  }

  async #fetch(refs: string[], depth: number | undefined, onPercent?: (percent: number) => void): Promise<void> {
    const onStatus = (text: string): void => {
      const percent = [...text.matchAll(/Receiving objects: +(\d+)%/g)].at(-1)?.[1]
      if (percent) onPercent?.(Number(percent))
    }
    const flags = ['--progress', '--no-tags', '--no-recurse-submodules', ...(depth ? [`--depth=${depth}`] : [])]
    try {
      await this.git.run(['fetch', ...flags, '--', this.address.url, ...refs], { onStatus })
    } catch (error) {
      // A plain web server can only hand out the whole history.
      if (!depth || !(error instanceof GitFailure) || !error.output.includes('does not support shallow')) throw error
      await this.#fetch(refs, undefined, onPercent)
    }
  }

  async #text(...args: string[]): Promise<string> {
    return (await this.git.run(args)).toString()
  }
}

/** Takes the longest start of the link's path that is a branch or a tag, and else its first part, which may be a commit. */
async function splitLink(git: GitProcesses, { refAndFolder = '', ...address }: GitAddress): Promise<GitAddress> {
  const parts = refAndFolder.split('/')
  const starts = parts.map((_, index) => parts.slice(0, index + 1).join('/'))
  requireRef(starts[0]!)
  const refs = await listRefs(git, address.url, starts)
  const linked = starts.findLast((start) => refs.has(`refs/heads/${start}`) || refs.has(`refs/tags/${start}`)) ?? starts[0]!
  return { ...address, ref: address.ref ?? linked, folder: refAndFolder.slice(linked.length + 1) }
}

async function listRefs(git: GitProcesses, url: string, patterns: string[]): Promise<Map<string, string>> {
  const listed = (await git.run(['ls-remote', '--', url, ...patterns])).toString()
  return new Map([...listed.matchAll(/^(\w+)\t(.+)$/gm)].map(([, id, name]) => [name!, id!]))
}
