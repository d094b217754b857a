import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

/** One throwaway user: their DSH home and one project. */
export interface TestHome {
  /** Holds all the others. */
  dir: string
  userHome: string
  dshHome: string
  agentsHome: string
  workspace: string
  userRoot: string
  projectRoot: string
  stateDir: string
  /** A whole environment, made from nothing so that no real key or endpoint is inherited. */
  env: Record<string, string>
}

const tempDirs: string[] = []
process.once('exit', () => {
  for (const dir of tempDirs) rmSync(dir, { recursive: true, force: true, maxRetries: 5 })
})

/** A new folder that is removed when the process exits. */
export function tempDir(prefix = 'skill-desk-'): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), prefix)))
  tempDirs.push(dir)
  return dir
}

/** The layout of a home under `dir`. Creates nothing. */
export function homeAt(dir: string): TestHome {
  const userHome = join(dir, 'home')
  const dshHome = join(dir, 'dsh')
  const agentsHome = join(dir, 'agents')
  const workspace = join(dir, 'workspace')
  return {
    dir, userHome, dshHome, agentsHome, workspace,
    userRoot: join(dshHome, 'skills'),
    projectRoot: join(workspace, '.dsh', 'skills'),
    stateDir: join(dshHome, 'skill-desk'),
    env: { PATH: process.env.PATH ?? '', HOME: userHome, DSH_HOME: dshHome, DSH_AGENTS_HOME: agentsHome },
  }
}

export function createHome(prefix?: string): TestHome {
  const home = homeAt(tempDir(prefix))
  // DSH takes the nearest folder with a .git for the project.
  for (const dir of [home.userHome, home.dshHome, home.agentsHome, join(home.workspace, '.git')]) mkdirSync(dir, { recursive: true })
  return home
}

/** Writes a file and the folders above it, and returns its path. */
export function writeFile(path: string, content: string | Uint8Array): string {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
  return path
}

export interface SkillParts {
  description?: string
  body?: string
}

export function skillText(name: string, { description = `Use when asked about ${name}.`, body = `Steps of ${name}.` }: SkillParts = {}): string {
  return `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n\n${body}\n`
}

/** Writes `<root>/<name>/SKILL.md` and returns its path. */
export function writeSkill(root: string, name: string, parts?: SkillParts): string {
  return writeFile(join(root, name, 'SKILL.md'), skillText(name, parts))
}
