import { EventEmitter } from 'node:events'
import { dirname, relative } from 'node:path'
import type { Connection, TextDocumentIdentifier, TextDocuments } from 'vscode-languageserver'
import type { TextDocument } from 'vscode-languageserver-textdocument'
import { messageOf } from '../../core/base/refusal.ts'
import { isReadme, locationOf, rootsReadWith } from '../../core/features/checks/index.ts'
import { SKILL_FILE } from '../../core/library/skills/locate.ts'
import { winnerAmong } from '../../core/library/skills/namesakes.ts'
import { customRoot, listRoots, type Root } from '../../core/library/skills/roots.ts'
import { type Skill, skillAt } from '../../core/library/skills/skill.ts'
import { pathOf } from '../lsp/convert.ts'
import { OpenSkill } from './open-skill.ts'
import { RootIndex } from './root-index.ts'
import { ignoredIn, type Settings } from './settings.ts'

interface Events {
  /** The text of an open skill changed, or something that its findings depend on. */
  stale: [OpenSkill]
  closed: [OpenSkill]
  /** Files changed in a root. Undefined `paths` means that the settings changed. */
  library: [paths: string[] | undefined]
}

/** What the features share: the open skills, and the roots around them. */
export class Workspace extends EventEmitter<Events> {
  readonly connection: Connection
  readonly documents: TextDocuments<TextDocument>
  readonly settings: Settings
  readonly #open = new Map<string, OpenSkill>()
  readonly #indexes = new Map<string, RootIndex>()

  constructor(connection: Connection, documents: TextDocuments<TextDocument>, settings: Settings) {
    super()
    this.connection = connection
    this.documents = documents
    this.settings = settings
    documents.onDidOpen(({ document }) => this.#adopt(document))
    documents.onDidChangeContent(({ document }) => this.#refresh(this.#open.get(document.uri)))
    documents.onDidSave(({ document }) => this.#reread(document.uri))
    documents.onDidClose(({ document }) => this.#release(document.uri))
    connection.onDidChangeConfiguration((change) =>
      this.#reconfigure({ ignored: ignoredIn(change.settings) ?? settings.ignored }),
    )
    connection.onInitialized(() => {
      if (!settings.client.workspace?.workspaceFolders) return
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        const kept = settings.cwds.filter((cwd) => !removed.some(({ uri }) => pathOf(uri) === cwd))
        this.#reconfigure({ cwds: [...kept, ...added.flatMap(({ uri }) => pathOf(uri) ?? [])] })
      })
    })
  }

  /** Undefined for a document that is not a skill. */
  skillIn({ uri }: TextDocumentIdentifier): OpenSkill | undefined {
    const skill = this.#open.get(uri)
    return skill?.location && isReadme(skill.location, skill.checked.errors) ? undefined : skill
  }

  documentAt(path: string): TextDocument | undefined {
    return this.documents.all().find(({ uri }) => uri.startsWith('file:') && relative(pathOf(uri) ?? '', path) === '')
  }

  rootsOf(skill: OpenSkill): Root[] {
    const { desk, cwds } = this.settings
    return skill.location?.root ? rootsReadWith(desk, skill.location.root, cwds) : listRoots(desk, { cwds })
  }

  /** The first call for a root starts its scan. The index is empty until the scan ends. */
  indexOf(root: Root): RootIndex {
    let index = this.#indexes.get(root.path)
    if (!index) {
      index = new RootIndex(root, { onChange: (paths) => this.#refreshAll(paths), onError: (error) => this.logError(error) })
      this.#indexes.set(root.path, index)
    }
    return index
  }

  /** Returns a function that finds the skill that `/name` refers to in `skill`. */
  async skillFinder(skill: OpenSkill): Promise<(name: string) => Skill | undefined> {
    const roots = this.rootsOf(skill)
    await Promise.all(roots.map((root) => this.indexOf(root).ready))
    return (name) =>
      this.#sibling(skill, name) ??
      winnerAmong(
        roots.flatMap((root) => this.indexOf(root).byName.get(name) ?? []),
        roots,
      )
  }

  logError(error: unknown): void {
    this.connection.console.error(error instanceof Error && error.stack ? error.stack : messageOf(error))
  }

  /** In a repository of skills, a name refers to the sibling folder with that name. */
  #sibling({ location: place, around }: OpenSkill, name: string): Skill | undefined {
    if (!place || place.root || place.candidateId) return undefined
    const parent = dirname(dirname(place.path))
    const file = around.disk.resolve([parent], `${name}/${SKILL_FILE}`)
    return file && skillAt(file.path, customRoot(parent))
  }

  #adopt(document: TextDocument): void {
    const path = pathOf(document.uri)
    const place = path === undefined ? undefined : locationOf(this.settings.desk, path)
    if (!place && !new RegExp(`[:/]${SKILL_FILE}(?:[?#]|$)`).test(document.uri)) return
    const listener = { onChange: () => this.#reread(document.uri), onError: (error: unknown) => this.logError(error) }
    this.#open.get(document.uri)?.close()
    this.#open.set(document.uri, new OpenSkill(this.settings.desk, document, place, listener))
  }

  #release(uri: string): void {
    const skill = this.#open.get(uri)
    this.#open.delete(uri)
    skill?.close()
    if (skill) this.emit('closed', skill)
  }

  #reread(uri: string): void {
    this.#open.get(uri)?.forgetDisk()
    this.#refresh(this.#open.get(uri))
  }

  #reconfigure(change: Partial<Settings>): void {
    Object.assign(this.settings, change)
    this.#refreshAll(undefined)
  }

  #refreshAll(paths: string[] | undefined): void {
    for (const skill of this.#open.values()) this.#refresh(skill)
    this.emit('library', paths)
  }

  #refresh(skill: OpenSkill | undefined): void {
    if (skill) this.emit('stale', skill)
  }
}
