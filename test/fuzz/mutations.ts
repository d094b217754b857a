import fc from 'fast-check'

const SOUND_YAML = [
  'name: tidy-logs\ndescription: Rotate and zip the logs. Use when a disk fills up.\n',
  'name: "456"\ndescription: >-\n  Sums a column\n  of a CSV file.\nwhenToUse: \'It\'\'s month end\'\nuser-invocable: false\n',
  'description: |\n  整理周报。\n  当用户说"写周报"时使用。\nname: weekly\ndisable-model-invocation: yes\n',
  'name: a\ndescription: "b \\"c\\""\nmetadata:\n  version: 1.0\n  tags: [x, "y z", 3]\n  paths:\n  - src/**\n  - \'*.ts\'\n  empty:\n\nlicense: MIT\n',
  'name: a\ndescription: Goes on\n  over, three\n   lines\nsteps:\n  - run: 1\n    with: two\n      words\n  - last\nrest:\n- a: b\n',
  'name: a\ndescription: |-\n  Use for:\n\n    - one\n  two\nmetadata:\n  words:\n    [\n      a b,\n      \'c, d\',\n      3,\n    ]\n  more:\n    [e, f]\n',
  '# notes\nname: &n a-1\ndescription: *n # why\nmetadata: {inputs: [{name: x}]}\n',
  'name: a\ndescription: b\nmetadata:\n  deep:\n    list:\n      - one\n      - 2\n    text: >\n      folded\n      twice\n  on: true\n',
]

const YAML_PIECES = [
  ...' \t\n\r:#-?,[]{}&*!|>\'"%@`\\~+.=_0159aeAx',
  ': ', ' #', '- ', '\n  ', '\n\n', '\r\n', '---', '\n---', '\n--- ', '\n---\n', '\n...\n', '\n----', 'js', '!!str ', '!!binary ', '<<: ',
  '\0', '\x1b', '\x85', '\xa0', '\ufeff', '\u200b', '\u2028', '\u3000', '：', '周', '😀', 'É',
  'null', 'true', 'False', '0x1F', '0o7', '1e3', '1.', '.inf', '007', '2026-01-01', '12:30', '>-', '|+', '|2',
  'name: b\n', 'description: ""\n', '__proto__: x\n', 'constructor: x\n', 'userInvocable: true\n', 'modelInvocable: no\n',
  'user-invocable: OFF\n', 'user-invocable: 1.0\n', 'user-invocable: -0\n', 'disable-model-invocation: 2\n', 'disable-model-invocation:\n',
  'whenToUse: [a]\n', 'metadata: 3\n', '%YAML 1.1\n--- \n',
]

function mutate(text: string, { kind, at, piece }: { kind: string; at: number; piece: string }): string {
  const index = at % (text.length + 1)
  const start = index === 0 ? 0 : text.lastIndexOf('\n', index - 1) + 1
  const end = text.indexOf('\n', index) + 1 || text.length
  const line = text.slice(start, end)
  switch (kind) {
    case 'insert': return text.slice(0, index) + piece + text.slice(index)
    case 'at-line-start': return text.slice(0, start) + piece + text.slice(start)
    case 'as-value': return text.slice(0, start) + line.replace(/(?<=[:-] ).*/, () => piece) + text.slice(end)
    case 'delete': return text.slice(0, index) + text.slice(index + 1 + (at % 3))
    case 'repeat-line': return text.slice(0, end) + line + text.slice(end)
    default: return text.replace(/\r?\n/g, '\r\n')
  }
}

/** One of `texts` after a few slips of the hand, which put in `pieces`, take characters out, repeat a line or change the line ends. */
export function mutated(texts: string[], pieces = YAML_PIECES): fc.Arbitrary<string> {
  const mutation = fc.record({
    kind: fc.constantFrom('insert', 'insert', 'at-line-start', 'as-value', 'delete', 'repeat-line', 'crlf'),
    at: fc.noBias(fc.nat(9999)),
    piece: fc.constantFrom(...pieces),
  })
  return fc.tuple(fc.constantFrom(...texts), fc.array(mutation, { minLength: 1, maxLength: 4 }))
    .map(([text, mutations]) => mutations.reduce(mutate, text).toWellFormed())
}

export const mutatedYaml = mutated(SOUND_YAML)
export const mutatedSkill = mutated(SOUND_YAML.flatMap((yaml) => [
  `---\n${yaml}---\nSteps.\n`,
  `---\n${yaml}---\n\n# T\n\nSee [a](b.md#c), \`d/e.py\`.\n\n---\n\`\`\`\n/f\n\`\`\`\n`,
]))

const SOUND_MARKDOWN = [
  '# Title\n\nRead [the guide](docs/guide.md#set-up) and run `scripts/run.py`.\n\n## Next step\n\nSee [above](#title), or /other.\n',
  '1. First\n   - ![plan](<docs/a b.png> "Plan")\n\n     ```sh\n     python {baseDir}/scripts/run.py\n     ```\n2. [Last][guide]\n\n[guide]: ./docs/guide.md\n',
  'Set-up\n======\n\n> Note: `[no](link.md)` is code, and [`this`](docs/a%20b.png)\n> is not.\n\n<!--\n[old](gone.md)\n-->\n\n    [code](gone.md)\n',
  '| File | Use |\n| --- | --- |\n| [指南](docs/guide.md) | 先读docs/guide.md再运行 |\n\n~~~\n# no heading\n~~~\n### The _end_ ###\n',
]

const MARKDOWN_PIECES = [
  ...' \t\n[]()<>`\\!#*_-|/.%:"周😀', '\r\n', '\n\n', '    ', '> ', '- ', '1. ', '```', '\n```\n', '~~~', '``', '<!--', '-->', '<div>', '](', '[x](gone.md)',
  '[y](docs/', 'Docs/', '../', '# ', '\n---\n', '&amp;', '\u200b',
]

/** The files that `mutatedMarkdown` speaks of. */
export const RESOURCES = { 'docs/guide.md': '# Set up\n[run](../scripts/run.py)', 'docs/a b.png': '', 'scripts/run.py': '' }
export const mutatedMarkdown = mutated(SOUND_MARKDOWN, MARKDOWN_PIECES)
