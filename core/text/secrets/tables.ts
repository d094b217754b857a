import { Cues, type SiftedText } from './cues.ts'
import { passwordLikeness } from './password-shape.ts'
import { guessAt } from './read-value.ts'
import { strengthOfName } from './secret-name.ts'
import { lineAround, matchAt, type Secret, type Span } from './span.ts'
import { looksRandom } from './value-shape.ts'

const SECRET_WORDS = ['pass(?:word|wd)?', 'pwd', 'secret', 'token', 'key', '密[码碼钥]', '口令']
const END_OF_CELL = String.raw`(?=["'\x60*]{0,2}(?: ?[|\t,;)\r\n]|  ))`
const CUES = new Cues(new RegExp(SECRET_WORDS.map((word) => word + END_OF_CELL).join('|'), 'i'))
/** What a tool that reads files puts before each line. */
const LINE_NUMBER = /^ {0,8}\d{1,6}(?:\t|: |→)(?=.*[,|\t])/
/** Markdown and database clients, TSV, columns set with spaces, CSV. */
const SEPARATORS = [/\|/g, /\t/g, / {2,}/g, /[,;](?! )/g]
const RULE = /^[\s|+:=-]*$/
const HEADING = /^[\p{L}\d#_ ./()-]{0,40}$/u
/** In a table of names and values, this matches the row above the password's row. */
const ROW_OF_A_LOGIN = /user|login|account|用户|[账帐]号/i
const COLUMNS_BEFORE = /(?<=into \S{1,80} ?\(([\w\s,"`]{0,300}))/diy
const COLUMNS_AFTER = /[\w\s,"`]{0,300}/y
const INSERTED_ROW = /(?:\)\s{0,40}values\s{0,40}|\),\s{0,40})\(([^\n()]{1,1000})/diy

interface Cell extends Span {
  text: string
}

/** The cells of a line, without the spaces, quotes and emphasis around each. */
function cellsOf(text: string, { start, end }: Span, separator: RegExp): Cell[] {
  const row = text.slice(start, end)
  const cells: Cell[] = []
  let from = row.search(/[^ ]|$/)
  for (const { index, 0: gap } of [...row.matchAll(separator), { index: row.length, 0: '' }]) {
    if (index < from) continue
    const whole = row.slice(from, index)
    const content = whole.trim().replace(/^(\*\*|["'`])(.*)\1$/, '$2')
    const contentStart = start + from + whole.indexOf(content)
    cells.push({ start: contentStart, end: contentStart + content.length, text: content })
    from = index + gap.length
  }
  return cells
}

/** Under a password heading, any single word is secret. Under a token heading, the word must look generated or chosen. */
function secretIn(text: string, cell: Cell | undefined, heading: string): Secret[] {
  const word = cell && /^(?:\S+ \/ )?([!-~]{4,})$/.exec(cell.text)?.[1]
  if (!word) return []
  const strength = /^pass$/i.test(heading) ? 'credential' : strengthOfName(heading)
  const isGenerated = word.length >= 16 && looksRandom(word) && !/^-|[.(]/.test(word)
  const isSecret = strength === 'password' || (strength === 'credential' && (isGenerated || passwordLikeness(word)))
  return isSecret ? guessAt(text, { start: cell.end - word.length, end: cell.end }) : []
}

function secretsUnder(headings: Cell[], cells: (Cell | undefined)[], text: string): Secret[] {
  const valueColumn = headings.findIndex((heading) => /^(?:value|值)$/i.test(heading.text))
  if (valueColumn > 0) return secretIn(text, cells[valueColumn], cells[valueColumn - 1]?.text ?? '')
  return headings.flatMap((heading, column) => secretIn(text, cells[column], heading.text))
}

/** Reads the rows under a line of headings into `found`, and returns where they end. */
function readTable(text: string, first: Span, separator: RegExp, isNumbered: boolean, found: Secret[]): number {
  const headings = cellsOf(text, first, separator)
  let { end } = first
  if (headings.some((cell) => !HEADING.test(cell.text)) || headings.filter((cell) => cell.text).length < 2) return end
  while (end < text.length) {
    const line = lineAround(text, end + 1)
    const row = text.slice(line.start, line.end)
    if (row === '') break
    if (isNumbered) line.start += LINE_NUMBER.exec(row)?.[0].length ?? 0
    if (!RULE.test(text.slice(line.start, line.end))) {
      const cells = cellsOf(text, line, separator)
      if (cells.length !== headings.length) break
      found.push(...secretsUnder(headings, cells, text))
    }
    end = line.end
  }
  return end
}

/** Reads `INSERT INTO users (name, password) VALUES (…), (…)` from a cue among the columns, and returns where the rows end. */
function readInsert(text: string, index: number, found: Secret[]): number | undefined {
  const start = matchAt(COLUMNS_BEFORE, text, index)?.indices?.[1]?.[0]
  if (start === undefined) return undefined
  let end = index + matchAt(COLUMNS_AFTER, text, index)![0].length
  const headings = cellsOf(text, { start, end }, /,/g)
  for (let row = matchAt(INSERTED_ROW, text, end); row; row = matchAt(INSERTED_ROW, text, end)) {
    end = row.indices![1]![1]
    const literals = cellsOf(text, { start: row.indices![1]![0], end }, /,/g).map((cell) =>
      text[cell.end] === "'" ? cell : undefined,
    )
    found.push(...secretsUnder(headings, literals, text))
  }
  return end
}

/** Reads the line as a table's headings, or else as a name and its value, and returns where it stopped. */
function readFromLine(text: string, { start, end }: Span, found: Secret[]): number {
  const number = LINE_NUMBER.exec(text.slice(start, end))?.[0] ?? ''
  const line = { start: start + number.length, end }
  const separator = SEPARATORS.find((each) => text.slice(line.start, end).trim().search(each) >= 0)
  if (!separator) return end
  const above = text
    .slice(lineAround(text, Math.max(0, start - 1)).start, start)
    .replace(LINE_NUMBER, '')
    .trim()
  if (above.search(separator) < 0) return readTable(text, line, separator, number !== '', found)
  const [name, value, ...more] = cellsOf(text, line, separator).filter((cell) => cell.text)
  if (name && more.length === 0 && ROW_OF_A_LOGIN.test(above)) found.push(...secretIn(text, value, name.text))
  return end
}

/** Finds secrets in tables, by the heading of their column or the first cell of their row. */
export function findInTables(sifted: SiftedText): Secret[] {
  const { text } = sifted
  const found: Secret[] = []
  sifted.atEach(CUES, ({ index }) => readInsert(text, index, found) ?? readFromLine(text, lineAround(text, index), found))
  return found
}
