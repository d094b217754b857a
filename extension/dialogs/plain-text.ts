import * as vscode from 'vscode'

const JOINER = '\u2060'

/** Escapes text for a notification, a progress message or an input prompt, in which `[x](command:…)` would become a link. */
export function plainMessage(text: string): string {
  return text.replaceAll('](', `]${JOINER}(`)
}

/** Escapes text for a quick pick, a lens or the status bar, in which `$(x)` would become an icon. The result is one line. */
export function plainLabel(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .replaceAll('$(', () => `$${JOINER}(`)
}

/** Escapes text for Markdown, so that it shows as one line with no link, image, icon or emphasis. */
export function plainMarkdown(text: string): string {
  // An escape does not stop a bare address from becoming a link, but the joiner does.
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/:(?=\/\/)|www(?=\.)|@|\$(?=\()/gi, (found) => found + JOINER)
    .replace(/[!-/:-@[-`{-~]/g, '\\$&')
}

/** A tooltip with a bold title and one paragraph for each non-empty text. */
export function plainTooltip(title: string, ...paragraphs: (string | undefined | false)[]): vscode.MarkdownString {
  const body = paragraphs.flatMap((paragraph) => (paragraph ? plainMarkdown(paragraph) : []))
  return new vscode.MarkdownString([`**${plainMarkdown(title)}**`, ...body].join('\n\n'))
}
