import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import yauzl from 'yauzl'
import yazl from 'yazl'
import { tempDir, writeFile } from '../../support/home.ts'

export type Entry = [name: string | Buffer, content: string | Buffer, mode?: number]

/** A zip by another writer than ours. yazl refuses unsafe names, so each is written under a stand-in of its length and put in afterwards. */
export async function zipBytes(entries: Entry[], compress = true): Promise<Buffer> {
  const zip = new yazl.ZipFile()
  const standIn = (name: Entry[0], index: number) => `~${index}`.padEnd(Buffer.byteLength(name), '~')
  const isPlain = (name: Entry[0]): name is string => typeof name === 'string' && /^\w[\w/.-]*$/.test(name) && !name.includes('..') && !name.endsWith('/')
  entries.forEach(([name, content, mode], index) => zip.addBuffer(Buffer.from(content), isPlain(name) ? name : standIn(name, index), { mode, compress }))
  zip.end()
  let bytes = (await buffer(zip.outputStream)).toString('latin1')
  entries.forEach(([name], index) => {
    if (!isPlain(name)) bytes = bytes.replaceAll(standIn(name, index), () => Buffer.from(name).toString('latin1'))
  })
  return Buffer.from(bytes, 'latin1')
}

export async function zipOf(entries: Entry[], { compress = true, edit = (bytes: Buffer) => bytes } = {}): Promise<string> {
  return writeFile(join(tempDir(), 'shared skills.zip'), edit(await zipBytes(entries, compress)))
}

/** An edit that makes the directory lie about the last entry. */
export function withLastEntry({ method, packedBytes, bytes, offset }: Partial<Record<'method' | 'packedBytes' | 'bytes' | 'offset', number>>) {
  return (zip: Buffer) => {
    const header = zip.lastIndexOf('PK\x01\x02')
    if (method !== undefined) zip.writeUInt16LE(method, header + 10)
    for (const [value, at] of [[packedBytes, 20], [bytes, 24], [offset, 42]] as const) if (value !== undefined) zip.writeUInt32LE(value, header + at)
    return zip
  }
}

export function folderOf(files: Record<string, string | Buffer>): string {
  const folder = join(tempDir(), '技能 库')
  for (const [path, content] of Object.entries(files)) writeFile(join(folder, path), content)
  return folder
}

export async function namesIn(archive: string): Promise<string[]> {
  const names: string[] = []
  for await (const { fileName } of (await yauzl.fromBufferPromise(readFileSync(archive))).eachEntry()) names.push(fileName)
  return names
}
