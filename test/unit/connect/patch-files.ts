export const USER_FILE = `# My patches
- id: tool-bash   # keep this
  disabled: !!js process.platform === 'win32'

# Extra rows
- insert:
    - { id: mine, name: './mine.js', config: { "greeting": '你好' } }
- id: persona
  config:
    text: |
      - insert: not a row
`

/** Patch files that DSH reads. */
export const PATCH_FILES: Record<string, string> = {
  'rows, comments and !!js tags': USER_FILE,
  'CRLF line ends': USER_FILE.replaceAll('\n', '\r\n'),
  'no final line break': USER_FILE.trimEnd(),
  'an indented list': USER_FILE.replace(/^(?=.)/gm, '  '),
  'document markers': `%YAML 1.2\n# head\n--- # start\n${USER_FILE}...\n`,
  'anchors': '- id: a\n  config: &shared { x: 1 }\n- id: b\n  config: *shared\n',
  'an empty list under a comment': '# Your patch layer\n[]\n',
  'an empty list alone': '[]',
  'an empty list saved on Windows': '# mine\r\n[]\r\n',
  'an empty list with a comment beside it': '[] # nothing yet\n',
  'an empty list on the marker line': '--- []\n',
  'a flow list holding a comment': '[\n  # later\n]\n',
  'JSON': '[\n  {"id": "tool-bash", "disabled": true}\n]\n',
}
