import type { Repository } from './repository.ts'
import type { SourceFile } from './source-file.ts'

/** A folder, an archive or a commit that skills are imported from. */
export interface Source {
  /** Its path, or its URL without credentials. */
  label: string
  /** What a skill at its top is called. */
  name: string
  /** The folder that the person asked for. A skill in it may also name files that lie around it. */
  scope: string
  /** At least the files in `scope`. */
  files: SourceFile[]
  /** The one file that the person named. It is meant as a skill, whatever it looks like. */
  namedFile?: string
  git?: { repository: Repository; commit: string }
  /** The file at a path, or the files below it. */
  find(path: string): SourceFile[]
  /** Makes these files ready to be read. */
  load(files: SourceFile[]): Promise<void>
  close(): void
}
