import { execFileSync, spawn } from 'node:child_process'
import { mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { devNull } from 'node:os'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { tempDir, writeFile } from './home.ts'

/** `null` removes a file or folder, and `{ link }` makes a link. */
export type Changes = Record<string, string | Buffer | null | { link: string }>

const GIT_ENV = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' }

/** A repository on this machine that plays upstream. */
export class TestRepository {
  readonly dir: string

  constructor(files?: Changes, dir = join(tempDir(), 'ana', 'pack.git')) {
    this.dir = dir
    mkdirSync(dir, { recursive: true })
    this.git('init', '--quiet', '--initial-branch=main')
    if (files) this.commit('Add the skills', files)
  }

  get url(): string {
    return `git+${pathToFileURL(this.dir).href}`
  }

  git(...args: string[]): string {
    return execFileSync('git', ['-c', 'user.name=Ana', '-c', 'user.email=ana@example.com', ...args], { cwd: this.dir, env: GIT_ENV, encoding: 'utf8' }).trim()
  }

  /** Returns the commit's id. */
  commit(message: string, changes: Changes = {}): string {
    for (const [name, content] of Object.entries(changes)) {
      const path = join(this.dir, name)
      if (content === null) rmSync(path, { recursive: true })
      else if (typeof content === 'string' || Buffer.isBuffer(content)) writeFile(path, content)
      else {
        mkdirSync(dirname(path), { recursive: true })
        symlinkSync(content.link, path)
      }
    }
    this.git('add', '--all', '--force')
    this.git('commit', '--quiet', '--allow-empty', '--message', message)
    return this.git('rev-parse', 'HEAD')
  }
}

export interface TestServer {
  url: string
  requests: string[]
  close(): void
}

export async function serve(listener: RequestListener): Promise<TestServer> {
  const requests: string[] = []
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`)
    listener(request, response)
  })
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, close: () => server.close().closeAllConnections() }
}

/** Answers for the repositories below `root`, through git's own CGI program. */
export function gitBackend(root: string): RequestListener {
  return (request, response) => {
    const { pathname, search } = new URL(request.url!, 'http://127.0.0.1')
    const { 'content-type': CONTENT_TYPE, 'content-encoding': HTTP_CONTENT_ENCODING, 'git-protocol': GIT_PROTOCOL } = request.headers as Record<string, string>
    const env = { ...GIT_ENV, GIT_PROJECT_ROOT: root, GIT_HTTP_EXPORT_ALL: '1', PATH_INFO: pathname, QUERY_STRING: search.slice(1), REQUEST_METHOD: request.method, CONTENT_TYPE, HTTP_CONTENT_ENCODING, GIT_PROTOCOL }
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] })
    const chunks: Buffer[] = []
    request.pipe(backend.stdin.on('error', () => undefined))
    backend.stdout.on('data', (chunk: Buffer) => chunks.push(chunk)).on('end', () => {
      const output = Buffer.concat(chunks)
      const end = output.indexOf('\r\n\r\n')
      const { Status = '200', ...headers } = Object.fromEntries(output.toString('latin1', 0, end).split('\r\n').map((line) => line.split(': ') as [string, string]))
      response.writeHead(parseInt(Status), headers).end(output.subarray(end + 4))
    })
  }
}
