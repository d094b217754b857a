import type { Span } from '../../../core/text/text-edits.ts'

/** Takes the « and » out of a text and says where they stood. */
export function unmark(marked: string): Span & { text: string } {
  return { text: marked.replace(/[«»]/g, ''), start: marked.indexOf('«'), end: marked.indexOf('»') - 1 }
}

export function withFences(yaml: string, body = '\n# Body\n'): string {
  return `---\n${yaml}\n---\n${body}`
}
