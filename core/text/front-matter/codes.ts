/** Every check and its severity. Users' settings and scripts name these codes, so they never change. */
export const SEVERITY_OF = {
  'file.not-utf8': 'error',
  'file.binary': 'error',
  'file.unreadable': 'error',
  'file.wrong-name': 'error',
  'file.too-deep': 'error',
  'root.unreadable': 'error',
  'limit.file-size': 'error',
  'limit.front-matter': 'error',
  'limit.aliases': 'error',
  'front-matter.missing': 'error',
  'front-matter.language': 'error',
  'fence.opening': 'error',
  'fence.closing': 'error',
  'fence.unclosed': 'error',
  'yaml.needs-quotes': 'error',
  'yaml.indentation': 'error',
  'yaml.separator': 'error',
  'yaml.duplicate-key': 'error',
  'yaml.not-a-map': 'error',
  'yaml.syntax': 'error',
  'name.missing': 'error',
  'name.invalid': 'error',
  'description.missing': 'error',
  'description.not-text': 'error',
  'flag.not-boolean': 'error',
  'flag.legacy-key': 'error',
  'value.cut': 'warning',
  'description.too-long': 'warning',
  'description.blank': 'warning',
  'when-to-use.unseen': 'warning',
  'key.near-miss': 'warning',
  'key.wrong-type': 'warning',
  'name.folder-mismatch': 'warning',
  'name.hidden': 'warning',
  'root.ignored': 'warning',
  'inputs.invalid': 'warning',
  'text.secret': 'warning',
  'text.invisible': 'warning',
  'text.machine-path': 'warning',
  'link.missing': 'warning',
  'link.no-anchor': 'warning',
  'path.wrong-case': 'warning',
  'mention.gone': 'warning',
  'check.incomplete': 'warning',
  'mention.missing': 'hint',
} as const

export type CheckCode = keyof typeof SEVERITY_OF
export type Severity = (typeof SEVERITY_OF)[CheckCode]

/** Whether the file is over one of our limits, so that we do not know whether DSH loads it. */
export function isUnchecked(error: { code: string } | undefined): boolean {
  return error?.code.startsWith('limit.') === true
}
