import { isRecord } from '../../../base/is-record.ts'
import { collectInSlices } from '../../../base/slices.ts'
import { OWN_KIND_PREFIX, portableSource } from '../../../library/sessions/message-source.ts'
import { contentOfFrame, framesIn, storedFrame } from '../../../library/sessions/zstd-frames.ts'

/** Quotes inside a JSON string are escaped, so message text that only mentions such a kind does not match. */
const OWN_KIND = `"kind":"${OWN_KIND_PREFIX}`

/** Rewrites only Skill Desk's messages in a log, to the shape that DSH 0.2 accepts. `undefined` if nothing changes. */
export async function mendedLog(bytes: Buffer, isCompressed: boolean, signal?: AbortSignal): Promise<Buffer | undefined> {
  if (!isCompressed) return mendedLines(bytes)
  let read = 0
  function* mendFrames(): Generator<Buffer> {
    for (const frame of framesIn(bytes)) {
      const lines = mendedLines(contentOfFrame(frame))
      read += frame.length
      yield lines ? storedFrame(lines) : frame
    }
  }
  const mended = Buffer.concat([...(await collectInSlices(mendFrames(), signal)), bytes.subarray(read)])
  return mended.equals(bytes) ? undefined : mended
}

function mendedLines(lines: Buffer): Buffer | undefined {
  if (!lines.includes(OWN_KIND)) return undefined
  const text = lines.toString()
  const whole = text.split('\n')
  // A last line without a line break was cut short by a crash, and DSH drops it.
  const torn = whole.pop()
  const mended = [...whole.map(mendedLine), torn].join('\n')
  return mended === text ? undefined : Buffer.from(mended)
}

function mendedLine(line: string): string {
  if (!line.includes(OWN_KIND)) return line
  const event = JSON.parse(line) as { type?: unknown; data?: { source?: unknown } }
  const source = event.data?.source
  if (event.type !== 'user/message' || !isRecord(source) || !String(source.kind).startsWith(OWN_KIND_PREFIX)) return line
  return JSON.stringify({ ...event, data: { ...event.data, source: portableSource({ ...source, kind: String(source.kind) }) } })
}
