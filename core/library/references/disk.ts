import { type Dirent, existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, sep } from 'node:path'
import { MAX_SKILL_BYTES } from '../../base/limits.ts'
import { splitStrictly } from '../../text/front-matter/front-matter.ts'
import { Markdown } from '../../text/markdown.ts'

export interface Resolved {
  path: string
  /** The relative path as the disk spells it. If the requested path differs, it works only on a case-insensitive disk. */
  spelling: string
}

/** These folders are never searched. */
export const SKIPPED_FOLDERS = ['node_modules', '.git']

type Listing = Map<string, Dirent>

/** A cached view of the disk. Names are compared with folder listings, so that every system gives the same answer. */
export class Disk {
  readonly #listings = new Map<string, Listing>()
  readonly #beforeListing: ((folder: string) => void) | undefined
  readonly #folded = new Map<string, Map<string, string>>()
  readonly #documents = new Map<string, Markdown | undefined>()

  /** `beforeListing` is called before each folder is first read. */
  constructor(beforeListing?: (folder: string) => void) {
    this.#beforeListing = beforeListing
  }

  /** Empty for what is missing, unreadable or not a folder. */
  list(folder: string): Listing {
    let listing = this.#listings.get(folder)
    if (!listing) {
      this.#beforeListing?.(folder)
      listing = new Map()
      for (const entry of orNothing(() => readdirSync(folder, { withFileTypes: true })) ?? []) listing.set(entry.name, entry)
      this.#listings.set(folder, listing)
    }
    return listing
  }

  /** Looks in each folder in turn. An exact match in any folder wins over a match that differs in case. */
  resolve(folders: readonly string[], relativePath: string): Resolved | undefined {
    let near: Resolved | undefined
    for (const folder of folders) {
      const found = this.#resolveIn(folder, relativePath)
      if (found?.spelling === relativePath) return found
      near ??= found
    }
    return near
  }

  /** A quick test that checks only the first segment of the path. */
  mayHold(folder: string, relativePath: string): boolean {
    const slash = relativePath.indexOf('/')
    const first = slash < 0 ? relativePath : relativePath.slice(0, slash)
    return first === '.' || first === '..' || this.#nameIn(folder, first) !== undefined
  }

  /** Undefined if the file is not Markdown, or is over the size limit. */
  markdown(path: string): Markdown | undefined {
    if (!this.#documents.has(path)) {
      const text = /\.(?:md|markdown)$/i.test(path) ? readSmallText(path) : undefined
      this.#documents.set(path, text === undefined ? undefined : new Markdown(text, splitStrictly(text)?.bodyStart))
    }
    return this.#documents.get(path)
  }

  #resolveIn(folder: string, relativePath: string): Resolved | undefined {
    let path = folder
    const spelling: string[] = []
    for (const segment of relativePath.split('/')) {
      const name = segment === '' || segment === '.' || segment === '..' ? segment : this.#nameIn(path, segment)
      if (name === undefined) return throughLink(folder, relativePath)
      if (name === '..') path = dirname(path)
      else if (name !== '' && name !== '.') {
        const isLink = this.list(path).get(name)!.isSymbolicLink()
        path = path.endsWith(sep) ? path + name : path + sep + name
        if (isLink && !existsSync(path)) return undefined
      }
      spelling.push(name)
    }
    return { path, spelling: spelling.join('/') }
  }

  #nameIn(folder: string, segment: string): string | undefined {
    const listing = this.list(folder)
    if (listing.has(segment)) return segment
    if (!this.#folded.has(folder)) this.#folded.set(folder, new Map([...listing.keys()].map((name) => [fold(name), name])))
    return this.#folded.get(folder)!.get(fold(segment))
  }
}

/** From a linked skill folder, a shell's `..` leads to the parent of the link's target. */
function throughLink(folder: string, relativePath: string): Resolved | undefined {
  const path = `${folder}/${relativePath}`
  return relativePath.startsWith('../') && existsSync(path) ? { path, spelling: relativePath } : undefined
}

function fold(name: string): string {
  // Normalizing is slow, and changes nothing in ASCII.
  return (/[^ -~]/.test(name) ? name.normalize() : name).toLowerCase()
}

export function readSmallText(path: string): string | undefined {
  const stats = orNothing(() => statSync(path))
  if (!stats?.isFile() || stats.size > MAX_SKILL_BYTES) return undefined
  return orNothing(() => new TextDecoder().decode(readFileSync(path)))
}

/** Checks treat an unreadable resource as missing. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}
