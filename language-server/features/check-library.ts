import { dirname, join, relative, sep } from 'node:path'
import { LSPErrorCodes, ResponseError } from 'vscode-languageserver'
import { checkFiles, type Report } from '../../core/features/checks/index.ts'
import { Disk, SKIPPED_FOLDERS } from '../../core/library/references/disk.ts'
import { SKILL_FILE } from '../../core/library/skills/locate.ts'
import { listRoots, type Root, sessionRoots } from '../../core/library/skills/roots.ts'
import { FolderWatch } from '../../core/store/folder-watch.ts'
import { isInside } from '../../core/store/paths.ts'
import { toLsp, uriOf } from '../lsp/convert.ts'
import { CHECK_LIBRARY_COMMAND, type LibrarySummary } from '../lsp/protocol.ts'
import type { Workspace } from '../workspace/workspace.ts'

/** The Check Library command: reports on skills that are not open. After the first run, reports follow changes on disk. */
export class LibraryCheck {
  readonly #workspace: Workspace
  /** The files that have diagnostics. */
  readonly #shown = new Map<string, Report>()
  /** Watches the subfolders of skills that have findings about resources. A root's watcher does not look that deep. */
  readonly #resources: FolderWatch
  readonly #watchedFor = new Map<string, string[]>()
  #roots: Root[] = []
  #queue: Promise<unknown> = Promise.resolve()

  constructor(workspace: Workspace) {
    this.#workspace = workspace
    this.#resources = new FolderWatch({ onChange: (paths) => this.#follow(paths), onError: (error) => workspace.logError(error) })
    workspace.connection.onExecuteCommand(({ command }, token) => {
      if (command !== CHECK_LIBRARY_COMMAND) return new ResponseError(LSPErrorCodes.RequestFailed, `Unknown command: ${command}`)
      const cancel = new AbortController()
      token.onCancellationRequested(() => cancel.abort())
      return this.#checkAll(cancel.signal)
    })
    workspace.on('library', (paths) => this.#follow(paths))
  }

  /** Without `paths`, anything may have changed. */
  #follow(paths: string[] | undefined): void {
    if (this.#roots.length === 0 || paths?.length === 0) return
    const entries = paths && new Set([...paths, ...this.#hidden()].flatMap((path) => this.#entryOf(path) ?? []))
    const work = entries ? this.#check([...entries]) : this.#checkAll()
    work.catch((error: unknown) => this.#workspace.logError(error))
  }

  /** Keeps reporting on a skill after its editor closes. Returns false if the skill is not in the checked library. */
  takeOver(path: string | undefined): boolean {
    const entry = path === undefined ? undefined : this.#entryOf(path)
    if (!entry) return false
    this.#shown.set(path!, { path: path!, loads: true, diagnostics: [] })
    this.#check([entry]).catch((error: unknown) => this.#workspace.logError(error))
    return true
  }

  async #checkAll(signal?: AbortSignal): Promise<LibrarySummary> {
    const { desk, cwds } = this.#workspace.settings
    const before = this.#roots
    this.#roots = [...sessionRoots(desk), ...listRoots(desk, { cwds })]
    this.#clear(
      before.filter((root) => !this.#roots.some(({ path }) => path === root.path)).map(({ path }) => path),
      [],
    )
    const reports = await this.#check(
      this.#roots.map(({ path }) => path),
      signal,
    )
    for (const root of this.#roots) this.#workspace.indexOf(root)
    return {
      skills: reports.length,
      broken: reports.filter(({ loads }) => loads === false).length,
      unchecked: reports.filter(({ loads }) => loads === null).length,
      withWarnings: reports.filter(
        ({ loads, diagnostics }) => loads && diagnostics.some(({ severity }) => severity === 'warning'),
      ).length,
    }
  }

  /** Checks run one at a time, so that an older result never replaces a newer one. */
  #check(scope: string[], signal?: AbortSignal): Promise<Report[]> {
    const work = this.#queue.then(async () => {
      const { desk, cwds, ignored } = this.#workspace.settings
      const reports = await checkFiles(desk, { paths: scope, cwds, ignored, signal, isScan: true })
      const faulty = reports.filter(({ diagnostics }) => diagnostics.length > 0)
      this.#clear(scope, faulty)
      for (const report of faulty) {
        this.#shown.set(report.path, report)
        this.#publish(report.path, report.diagnostics)
      }
      // A file may have been created between the check and the start of the watch.
      this.#follow(faulty.filter((report) => this.#watchResources(report)).map(({ path }) => path))
      return reports
    })
    this.#queue = work.catch(() => undefined)
    return work
  }

  /** Returns true if any folder was not watched before. */
  #watchResources({ path, diagnostics }: Report): boolean {
    if (!path.endsWith(SKILL_FILE) || !diagnostics.some(({ code }) => /^(?:link|mention|path)\./.test(code))) return false
    const folders = foldersBelow(dirname(path), new Disk())
    this.#watchedFor.set(path, [...new Set([...(this.#watchedFor.get(path) ?? []), ...folders])])
    return folders.filter((folder) => this.#resources.add(folder)).length > 0
  }

  #clear(scope: string[], kept: Report[]): void {
    const keptPaths = new Set(kept.map(({ path }) => path))
    for (const path of this.#shown.keys()) {
      if (keptPaths.has(path) || !scope.some((folder) => path === folder || path.startsWith(folder + sep))) continue
      this.#shown.delete(path)
      for (const folder of this.#watchedFor.get(path) ?? []) this.#resources.remove(folder)
      this.#watchedFor.delete(path)
      this.#publish(path, [])
    }
  }

  #publish(path: string, diagnostics: Report['diagnostics']): void {
    if (this.#workspace.documentAt(path)) return
    void this.#workspace.connection.sendDiagnostics({
      uri: uriOf(path),
      diagnostics: diagnostics.map((each) => toLsp(uriOf(path), each)),
    })
  }

  /** The hidden skills. A change to another skill can make DSH use them again. */
  #hidden(): string[] {
    return [...this.#shown.values()]
      .filter(({ diagnostics }) => diagnostics.some(({ code }) => code === 'name.hidden'))
      .map(({ path }) => path)
  }

  /** The folder or file, directly in a root, that `path` belongs to. */
  #entryOf(path: string): string | undefined {
    const root = this.#roots.find((each) => isInside(each.path, path))
    return root && join(root.path, relative(root.path, path).split(sep)[0]!)
  }
}

function foldersBelow(folder: string, disk: Disk): string[] {
  const inside = [...disk.list(folder).values()].filter((entry) => entry.isDirectory() && !SKIPPED_FOLDERS.includes(entry.name))
  return inside.map(({ name }) => join(folder, name)).flatMap((path) => [path, ...foldersBelow(path, disk)])
}
