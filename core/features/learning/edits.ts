const EDIT = /^<{5,} ?FIND[ \t]*\n([^]*?)^={5,}[ \t]*\n([^]*?)^>{5,}.*$/gm
const EDIT_START = /^<{5,} ?FIND[ \t]*$/gm

/** A change to a skill that is too long to write out again. */
export interface Edit {
  find: string
  replacement: string
}

export const EDIT_FORM = `EDIT: <skill name>
<<<<<<< FIND
<a few whole lines, copied exactly, that occur once in the skill>
=======
<the lines that take their place>
>>>>>>> END`

/** Returns `undefined` if an edit block is not closed. */
export function readEdits(reply: string): Edit[] | undefined {
  const edits = [...reply.matchAll(EDIT)].map(([, find = '', replacement = '']) => ({
    find: find.replace(/\n$/, ''),
    replacement: replacement.replace(/\n$/, ''),
  }))
  return edits.length === (reply.match(EDIT_START)?.length ?? 0) ? edits : undefined
}

/** Applies every edit or none. */
export function applyModelEdits(text: string, edits: Edit[]): { text: string } | { fault: string } {
  for (const { find, replacement } of edits) {
    const pieces = find.trim() ? text.split(find) : []
    if (pieces.length !== 2) {
      return { fault: `These FIND lines must occur exactly once in the skill, and do not: ${JSON.stringify(find.slice(0, 200))}` }
    }
    text = pieces.join(replacement)
  }
  return { text }
}
