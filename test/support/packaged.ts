import { packTarball, packVsix } from './pack.ts'
import { tempDir } from './home.ts'

let vsix: Promise<string> | undefined
let tarball: Promise<string> | undefined

/** The `.vsix` of what is in `dist/`, made once a process. */
export function packagedVsix(): Promise<string> {
  return vsix ??= packVsix(tempDir())
}

export function packagedTarball(): Promise<string> {
  return tarball ??= packTarball(tempDir())
}
