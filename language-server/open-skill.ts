import type { TextDocument } from 'vscode-languageserver-textdocument'
import { readOrExplain } from '../core/checks/check-files.ts'
import { checkInPlace, resourceFoldersOf } from '../core/checks/check-in-place.ts'
import { checkSkill, type CheckedSkill } from '../core/checks/check-skill.ts'
import type { Place } from '../core/checks/place.ts'
import { Disk } from '../core/checks/resources/disk.ts'
import { Markdown } from '../core/checks/resources/markdown.ts'
import { findResolved, type Reference, type Surroundings } from '../core/checks/resources/references.ts'
import { encodingFault } from '../core/format/skill-source.ts'
import type { Finding } from '../core/format/finding.ts'
import type { Desk } from '../core/state/desk.ts'
import { type Watcher, watchFolders, type WatchListener } from '../core/state/watch.ts'

const MAX_WATCHED_PATHS = 100

interface Analysis {
  version: number
  checked: CheckedSkill
  markdown: Markdown
  references?: Reference[]
}

/** A skill in the editor. What is known of it lasts until its text changes, or a folder that was read for it. */
export class OpenSkill {
  readonly document: TextDocument
  /** Absent for a document that is not a file. */
  readonly place: Place | undefined
  around: Surroundings
  readonly #listener: WatchListener<string>
  #watcher: Watcher | undefined
  #watched: string[] = []
  #analysis: Analysis | undefined
  #savedBytes: Uint8Array | undefined

  constructor(desk: Desk, document: TextDocument, place: Place | undefined, listener: WatchListener<string>) {
    this.document = document
    this.place = place
    this.#listener = listener
    this.around = { disk: new Disk(), resourceFolders: place ? resourceFoldersOf(desk, place) : [] }
    this.forgetDisk()
  }

  get checked(): CheckedSkill {
    return this.#analyse().checked
  }

  get markdown(): Markdown {
    return this.#analyse().markdown
  }

  get references(): Reference[] {
    const analysis = this.#analyse()
    return analysis.references ??= findResolved(analysis.markdown, this.around)
  }

  /** An editor shows text whatever the encoding, so this is asked of the saved file. */
  get encodingFault(): Finding | undefined {
    return this.#savedBytes && encodingFault(this.#savedBytes, this.checked.text)
  }

  forgetDisk(): void {
    this.around = { ...this.around, disk: new Disk() }
    this.#analysis = undefined
    const saved = this.place && readOrExplain(this.place.path)
    this.#savedBytes = saved && 'code' in saved ? undefined : saved
  }

  /** Watches what the answers so far depended on. */
  followDisk(): void {
    const wanted = [...this.place ? [this.place.path] : [], ...this.around.disk.dependencies].slice(0, MAX_WATCHED_PATHS)
    if (wanted.every((path) => this.#watched.includes(path))) return
    this.close()
    this.#watched = wanted
    const watcher = this.#watcher = watchFolders(wanted, { depth: 0, above: 1 }, this.#listener)
    void watcher.ready.then(() => this.#watcher === watcher && this.#listener.onChange(wanted))
  }

  close(): void {
    void this.#watcher?.close()
    this.#watcher = undefined
  }

  #analyse(): Analysis {
    const { version } = this.document
    if (this.#analysis?.version === version) return this.#analysis
    const text = this.document.getText()
    const checked = this.place ? checkInPlace(text, this.place, this.around) : checkSkill(text)
    return this.#analysis = { version, checked, markdown: new Markdown(checked.text, checked.bodyStart) }
  }
}
