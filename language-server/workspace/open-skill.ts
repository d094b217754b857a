import { dirname } from 'node:path'
import type { TextDocument } from 'vscode-languageserver-textdocument'
import {
  checkAtLocation,
  type CheckedSkill,
  checkSkill,
  firstLine,
  readOrExplain,
  resourceFoldersOf,
  type SkillLocation,
} from '../../core/features/checks/index.ts'
import { Disk } from '../../core/library/references/disk.ts'
import { findResolved, type Reference, type ResourceContext } from '../../core/library/references/references.ts'
import type { Desk } from '../../core/store/desk.ts'
import { FolderWatch } from '../../core/store/folder-watch.ts'
import type { WatchListener } from '../../core/store/watch.ts'
import { finding, type Finding } from '../../core/text/front-matter/finding.ts'
import { readSkillSource } from '../../core/text/front-matter/skill-source.ts'
import { Markdown } from '../../core/text/markdown.ts'
import { spanAt } from '../../core/text/text-edits.ts'

interface Analysis {
  version: number
  checked: CheckedSkill
  markdown: Markdown
  references?: Reference[]
}

/** A skill that is open in the editor. Its analysis is cached until its text changes, or a folder that was read changes. */
export class OpenSkill {
  readonly document: TextDocument
  /** Absent for a document that is not a file. */
  readonly location: SkillLocation | undefined
  around: ResourceContext
  readonly #folders: FolderWatch
  #analysis: Analysis | undefined
  #savedFault: Finding | undefined

  constructor(desk: Desk, document: TextDocument, place: SkillLocation | undefined, listener: WatchListener<string>) {
    this.document = document
    this.location = place
    this.#folders = new FolderWatch(listener)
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
    return (analysis.references ??= findResolved(analysis.markdown, this.around))
  }

  /** A fault in the saved bytes. The editor hides such faults, because it decodes the file and normalizes line ends. */
  get savedFault(): Finding | undefined {
    const { text, errors } = this.checked
    const fault = this.#savedFault
    if (!fault || (errors.length > 0 && fault.code !== 'file.not-utf8')) return undefined
    const unreadable = text.indexOf('\ufffd')
    return finding(fault.code, unreadable < 0 ? firstLine(text) : spanAt(unreadable, 1), fault.message)
  }

  forgetDisk(): void {
    this.close()
    this.#analysis = undefined
    this.around = { ...this.around, disk: new Disk((folder) => this.#folders.add(folder)) }
    if (!this.location) return
    this.#folders.add(dirname(this.location.path))
    const saved = readOrExplain(this.location.path)
    this.#savedFault = 'code' in saved ? undefined : faultOfBytes(saved)
  }

  close(): void {
    this.#folders.follow([])
  }

  #analyse(): Analysis {
    const { version } = this.document
    if (this.#analysis?.version === version) return this.#analysis
    const text = this.document.getText()
    const checked = this.location ? checkAtLocation(text, this.location, this.around) : checkSkill(text)
    return (this.#analysis = { version, checked, markdown: new Markdown(checked.text, checked.bodyStart) })
  }
}

function faultOfBytes(bytes: Uint8Array): Finding | undefined {
  const {
    text,
    errors: [error],
  } = readSkillSource(bytes)
  return error?.code.startsWith('file.') || /\r(?!\n)|^\ufeff\ufeff/.test(text) ? error : undefined
}
