import { join } from 'node:path'
import manifest from '../../package.json' with { type: 'json' }
import { runChecked } from './process.ts'
import { projectPath } from './project.ts'

const BASE_NAME = `${manifest.name}-${manifest.version}`

/** Packs the built extension into `dir` and returns the file's path. */
export async function packVsix(dir: string): Promise<string> {
  const path = join(dir, `${BASE_NAME}.vsix`)
  const flags = ['--no-dependencies', '--allow-missing-repository', '--no-rewrite-relative-links', '--out', path]
  await runChecked(process.execPath, [projectPath('node_modules/@vscode/vsce/vsce'), 'package', ...flags], { cwd: projectPath() })
  return path
}

/** Packs the built npm package into `dir` and returns the file's path. */
export async function packTarball(dir: string): Promise<string> {
  await runChecked('npm', ['pack', '--ignore-scripts', '--pack-destination', dir], { cwd: projectPath() })
  return join(dir, `${BASE_NAME}.tgz`)
}
