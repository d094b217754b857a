import { randomUUID } from 'node:crypto'

const STYLE_SHEETS = ['page', 'tickets', 'side', 'mira']

export interface PageSetting {
  /** The origin that the extension's files are served from. */
  cspSource: string
  /** The address of a file of the extension. */
  urlOf: (path: string) => string
  language: string
  translations: Record<string, string> | undefined
}

/** The Library's empty page. It holds no skill's text: that arrives by message and is only ever set as text. */
export function libraryPage({ cspSource, urlOf, language, translations = {} }: PageSetting): string {
  const nonce = randomUUID()
  const policy = [
    "default-src 'none'",
    `img-src ${cspSource}`,
    `style-src ${cspSource}`,
    `script-src 'nonce-${nonce}'`,
    "base-uri 'none'",
    "form-action 'none'",
  ]
  return `<!DOCTYPE html>
<html lang="${language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Skill Desk</title>
${STYLE_SHEETS.map((name) => `<link rel="stylesheet" href="${urlOf(`media/library/${name}.css`)}">`).join('\n')}
</head>
<body>
<script type="application/json" id="translations">${JSON.stringify(translations).replaceAll('<', '\\u003c')}</script>
<script nonce="${nonce}" src="${urlOf('dist/library.js')}"></script>
</body>
</html>`
}
