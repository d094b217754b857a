// The files that a merge, split or replace takes over from the skills that it retires.
import { posix } from 'node:path'
import { folderNameFor } from '../../library/changes/placement.ts'
import { isExecutable, isSameContent, readFileList, type VersionFiles } from '../../library/skills/file-lists.ts'
import { CLIENT_CODE_FILE, HOST_CODE_FILE, isSameCode, readSkillCode, type SkillCode } from '../../library/skills/skill-code.ts'
import type { Skill } from '../../library/skills/skill.ts'
import { foldersAbove } from '../../store/paths.ts'

/** Two or more skills have different files at one path. Each file is kept, under a name that tells whose it was. */
export interface Clash {
  path: string
  renamed: { skill: string; path: string }[]
}

type Source = Pick<Skill, 'name' | 'folder'>

export function isCodeFile(path: string): boolean {
  return path === HOST_CODE_FILE || path === CLIENT_CODE_FILE
}

export function inheritFiles(sources: Source[]): { files: VersionFiles; clashes: Clash[] } {
  const lists = sources.map(({ name, folder }) => ({ name, list: readFileList(folder) }))
  const allPaths = new Set(lists.flatMap(({ list }) => [...list.keys()]))
  const folders = new Set([...allPaths].flatMap(foldersAbove))
  const files: VersionFiles = new Map()
  const clashes: Clash[] = []
  for (const path of allPaths) {
    const owners = lists.flatMap(({ name, list }) => (list.has(path) ? { skill: name, file: list.get(path)! } : []))
    const first = owners[0]!.file
    // Different tools are joined into one plugin.js when the candidate is filed.
    if (isCodeFile(path) || (!folders.has(path) && owners.every(({ file }) => isSameContent(file, first)))) {
      files.set(path, owners.find(({ file }) => isExecutable(file))?.file ?? first)
      continue
    }
    const renamed = owners.map(({ skill, file }) => {
      const free = freeName(path, skill, (each) => allPaths.has(each) || folders.has(each) || files.has(each))
      files.set(free, file)
      return { skill, path: free }
    })
    clashes.push({ path, renamed })
  }
  return { files, clashes }
}

/** The file stays in its folder, so that its own relative paths still work. */
function freeName(path: string, skill: string, isTaken: (path: string) => boolean): string {
  const ending = posix.extname(path)
  for (let count = 1; ; count++) {
    const name = `${path.slice(0, path.length - ending.length)}-${folderNameFor(skill)}${count > 1 ? `-${count}` : ''}${ending}`
    if (!isTaken(name)) return name
  }
}

/** The tools of these skills, each different one once. */
export function toolsOf(sources: Source[]): { name: string; code: SkillCode }[] {
  const tools = sources.flatMap(({ name, folder }) => {
    const code = readSkillCode(folder)
    return code ? { name, code } : []
  })
  return tools.filter(({ code }, index) => tools.findIndex((other) => isSameCode(other.code.hashes, code.hashes)) === index)
}

/** A skill has room for one plugin.js. If its sources have different ones, this is code that starts them all. */
export function joinedCode(sources: Source[]): { path: string; content: string }[] {
  const tools = toolsOf(sources)
  if (tools.length < 2) return []
  const hosts = tools.map(({ name, code }) => ({ name, body: code.host }))
  const clients = tools.flatMap(({ name, code }) => (code.client ? { name, body: code.client } : []))
  return [
    { path: HOST_CODE_FILE, content: joinPlugins(hosts) },
    ...(clients.length > 0 ? [{ path: CLIENT_CODE_FILE, content: joinPlugins(clients) }] : []),
  ]
}

/** DSH runs each file as the body of an async function that returns a plugin. */
function joinPlugins(parts: { name: string; body: Buffer }[]): string {
  const calls = parts.map(
    ({ name, body }) => `// From ${folderNameFor(name)}\nplugins.push(await (async () => {\n${body.toString().trim()}\n})())\n`,
  )
  return `const plugins = []

${calls.join('\n')}
return {
  inject: [...new Set(plugins.flatMap((plugin) => (Array.isArray(plugin.inject) ? plugin.inject : Object.keys(plugin.inject ?? {}))))],
  async apply(ctx) {
    for (const plugin of plugins) await (typeof plugin === 'function' ? plugin(ctx) : plugin.apply(ctx))
  },
}
`
}
