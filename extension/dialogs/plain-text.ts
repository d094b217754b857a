import * as vscode from 'vscode'

const JOINER = '\u2060'

/** For a notification, a progress message or an input box's prompt, where `[x](command:…)` would become a link. */
export function plainMessage(text: string): string {
  return text.replaceAll('](', `]${JOINER}(`)
}

/** For a quick pick, a lens or the status bar, where `$(x)` would become an icon. The result is one line. */
export function plainLabel(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .replaceAll('$(', () => `$${JOINER}(`)
}

/** For Markdown, where it shows as one line of text with no link, image, icon or emphasis. */
export function plainMarkdown(text: string): string {
  // An escape does not stop a bare address from becoming a link, but the joiner does.
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/:(?=\/\/)|www(?=\.)|@|\$(?=\()/gi, (found) => found + JOINER)
    .replace(/[!-/:-@[-`{-~]/g, '\\$&')
}

/** A tooltip with a bold title and a paragraph for each text that is there. */
export function plainTooltip(title: string, ...paragraphs: (string | undefined | false)[]): vscode.MarkdownString {
  const body = paragraphs.flatMap((paragraph) => (paragraph ? plainMarkdown(paragraph) : []))
  return new vscode.MarkdownString([`**${plainMarkdown(title)}**`, ...body].join('\n\n'))
}
