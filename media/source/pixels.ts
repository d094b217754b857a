import { crc32, deflateSync } from 'node:zlib'

/** One letter a colour. In a drawing, `.` lets what is below show through. */
const PALETTE: Record<string, string> = {
  '#': '2a2238', // outline
  K: '232842',
  n: '2b3358',
  N: '3b4776',
  M: '56659c', // ink
  w: 'ffffff',
  p: 'fff6df',
  P: 'f3e5c0',
  q: 'd9c398',
  Q: 'a8916a', // paper
  L: 'ff9a80',
  C: 'ee6a55',
  c: 'c4473f', // coral
  I: '7fd0bd',
  T: '368a88',
  i: '25616b', // teal
  G: 'f2c260',
  g: 'c08a36', // brass
  j: 'c98d68',
  h: '9c5f4c',
  H: '74423e',
  D: '4e2c36', // hair and leather
  s: 'fde3cb',
  t: 'f0bb9f',
  b: 'f9a99a', // skin
}

/** Rows of palette letters, all of one length. */
export type Picture = string[]

/** A picture and where its top left corner goes. */
export type Layer = [picture: Picture, x: number, y: number]

export function drawing(text: string): Picture {
  const rows = text
    .trim()
    .split('\n')
    .map((row) => row.trim())
  const uneven = rows.find((row) => row.length !== rows[0]?.length)
  if (uneven) throw new Error(`This row is not as long as the first of its drawing: ${uneven}`)
  return rows
}

/** The drawing, with its reflection to its right. */
export function mirrored(text: string): Picture {
  return drawing(text).map((row) => row + [...row].reverse().join(''))
}

export function block(letter: string, width: number, height: number): Picture {
  return Array<string>(height).fill(letter.repeat(width))
}

export function compose(width: number, height: number, layers: Layer[]): Picture {
  const canvas = block('.', width, height).map((row) => [...row])
  for (const [picture, left, top] of layers) {
    picture.forEach((row, y) =>
      [...row].forEach((letter, x) => {
        if (letter !== '.') canvas[top + y]![left + x] = letter
      }),
    )
  }
  return canvas.map((row) => row.join(''))
}

function rgba(letter: string): string {
  if (letter === '.') return '00000000'
  if (!PALETTE[letter]) throw new Error(`The palette has no "${letter}".`)
  return `${PALETTE[letter]}ff`
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4)
  bytes.writeUInt32BE(value)
  return bytes
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data])
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))])
}

export function toPng(picture: Picture, scale = 1): Buffer {
  const scanlines = picture.map((row) => `00${[...row].map((letter) => rgba(letter).repeat(scale)).join('')}`.repeat(scale))
  const eightBitRgba = Buffer.from([8, 6, 0, 0, 0])
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([uint32(picture[0]!.length * scale), uint32(picture.length * scale), eightBitRgba])),
    chunk('IDAT', deflateSync(Buffer.from(scanlines.join(''), 'hex'))),
    chunk('IEND', Buffer.alloc(0)),
  ])
}
