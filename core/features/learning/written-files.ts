// The helper scripts that the agent wrote in a turn. A reply can take one over as it is, without typing it again.
import { isRecord } from '../../base/is-record.ts'
import { localPartOf } from '../../text/local-files.ts'

const MAX_CHARS = 64_000
const HEREDOC =
  /\b(?:cat\s*>\s*|tee\s+)(["']?)([^\s"'<>;|&]+)\1\s*<<\s*(["']?)(\w+)\3.*\n([^]*?\n)\4$|\bcat\s*<<\s*(["']?)(\w+)\6\s*>\s*(["']?)([^\s"'<>;|&]+)\8.*\n([^]*?\n)\7$/gm

export interface WrittenFile {
  path: string
  content: string
}

/** Replays the calls that wrote or edited a file. The disk is no help, because a helper is often deleted after use. */
export function findWrittenFiles(calls: { arguments: unknown; failed: boolean }[]): WrittenFile[] {
  const files = new Map<string, string>()
  for (const { arguments: input, failed } of calls) {
    if (failed || !isRecord(input)) continue
    const text = (...keys: string[]): string | undefined =>
      keys.map((key) => input[key]).find((value) => typeof value === 'string')
    const [path, content, command] = [text('file_path', 'path'), text('content', 'file_text'), text('command') ?? '']
    const [old, replacement = ''] = [text('old_string', 'old_str'), text('new_string', 'new_str')]
    if (path !== undefined && content !== undefined) files.set(path, content)
    if (path !== undefined && old && files.has(path)) files.set(path, files.get(path)!.split(old).join(replacement))
    // A shell command that edits a file in place cannot be replayed, so the file's text is no longer known.
    for (const known of files.keys()) if (command.includes(known) && /\b(?:sed|perl) -\w*i|>>/.test(command)) files.delete(known)
    for (const match of command.length <= MAX_CHARS ? command.matchAll(HEREDOC) : []) {
      const [target, quote, body] = match[2] ? [match[2], match[3], match[5]!] : [match[9]!, match[6], match[10]!]
      // Without quotes, the shell would have expanded these signs.
      if (quote || !/[$`\\]/.test(body)) files.set(target, body)
    }
  }
  let room = MAX_CHARS
  return [...files]
    .map(([path, content]) => ({ path, content }))
    .filter(({ path, content }) => !localPartOf(path) && content.length <= room && (room -= content.length) >= 0)
}
