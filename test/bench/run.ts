// npm run bench [-- name…]: runs test/bench/<name>.bench.ts, or all of them, and prints Markdown.
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { availableParallelism, cpus, release, totalmem, type } from 'node:os'
import { parseArgs } from 'node:util'
import type { Table } from '../support/bench.ts'

const SUFFIX = '.bench.ts'

function markdown({ title, rows, note }: Table): string {
  const columns = Object.keys(rows[0] ?? {})
  const line = (cells: unknown[]): string => `| ${cells.join(' | ')} |`
  const table = [columns, columns.map(() => '---'), ...rows.map((row) => columns.map((column) => row[column]))].map(line)
  return `${[`### ${title}`, rows.length > 0 && table.join('\n'), note].filter(Boolean).join('\n\n')}\n`
}

function hardware(): string {
  const memory = Math.round(totalmem() / 1024 ** 3)
  return `${cpus()[0]?.model}, ${availableParallelism()} cores, ${memory} GB, ${type()} ${release()}, Node ${process.version}`
}

async function runHere(name: string): Promise<void> {
  const benchmark = await import(`./${name}${SUFFIX}`) as { default: () => Promise<Table[]> }
  for (const table of await benchmark.default()) console.log(markdown(table))
}

/** Each benchmark gets a process of its own, so that none inherits another's heap or warm code. */
async function runAll(wanted: string[]): Promise<boolean> {
  const known = readdirSync(import.meta.dirname).filter((file) => file.endsWith(SUFFIX)).map((file) => file.slice(0, -SUFFIX.length))
  const unknown = wanted.find((name) => !known.includes(name))
  if (unknown) {
    console.error(`There is no benchmark "${unknown}". Choose from: ${known.join(', ')}.`)
    return false
  }
  await import('../../esbuild.mjs')
  console.log(`Hardware: ${hardware()}\n`)
  const statuses = (wanted.length > 0 ? wanted : known).map((name) => {
    console.log(`## ${name}\n`)
    return spawnSync(process.execPath, ['--expose-gc', import.meta.filename, '--here', name], { stdio: 'inherit' }).status
  })
  return statuses.every((status) => status === 0)
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { here: { type: 'string' } } })
if (values.here) await runHere(values.here)
else if (!await runAll(positionals)) process.exitCode = 1
process.exit()
