import type { Desk } from '../../store/desk.ts'
import type { Imported } from './file-imports.ts'
import type { ImportSource } from './import-source.ts'
import { type OpenOptions, openSource } from './sources/open-source.ts'

export interface ImportOptions extends OpenOptions {
  /** The working folders. Only their projects' skills count as the person's copies. */
  cwds?: string[]
  /** The skills to take, by name or by path in the source. Without any, all are taken. */
  names?: string[]
}

/** Files the skills of a repository, a folder, a zip or one Markdown file as candidates. The source is only read. */
export async function importFrom(desk: Desk, typed: string, options: ImportOptions = {}): Promise<Imported[]> {
  const source = await openImport(desk, typed, options)
  try {
    const { fileImports } = await import('./file-imports.ts')
    return await fileImports(desk, source, options.names ?? [], options)
  } finally {
    source.close()
  }
}

/** Opens a source, so that the person can choose among its skills. Close it when you are done. */
export async function openImport(desk: Desk, typed: string, options: Omit<ImportOptions, 'names'>): Promise<ImportSource> {
  // Loading the rest of the code takes about as long as a small download.
  const source = await openSource(
    typed,
    options,
    () => void Promise.allSettled([import('./import-source.ts'), import('./file-imports.ts')]),
  )
  return (await import('./import-source.ts')).ImportSource.read(desk, source, options.cwds ?? [])
}
