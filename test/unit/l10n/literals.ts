import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import ts from 'typescript'
import { projectPath } from '../../support/project.ts'

const TRANSLATED_FOLDERS = ['core', 'language-server', 'extension']

export interface MessageCall {
  place: string
  /** Absent where the first argument is not one plain string. */
  literal: string | undefined
  /** How many values follow it, where that can be counted. */
  values: number | undefined
}

function isMessageCall(node: ts.Node): node is ts.CallExpression {
  return ts.isCallExpression(node) && /^(vscode\.)?(l10n\.)?t$/.test(node.expression.getText())
}

function callsIn(file: string): MessageCall[] {
  const source = ts.createSourceFile(file, readFileSync(projectPath(file), 'utf8'), ts.ScriptTarget.Latest, true)
  const calls: MessageCall[] = []
  const visit = (node: ts.Node): void => {
    if (isMessageCall(node)) {
      const [first, ...values] = node.arguments
      calls.push({
        place: `${file}:${source.getLineAndCharacterOfPosition(node.getStart()).line + 1}`,
        literal: first && ts.isStringLiteralLike(first) ? first.text : undefined,
        values: values.some(ts.isSpreadElement) ? undefined : values.length,
      })
    }
    ts.forEachChild(node, visit)
  }
  visit(source)
  return calls
}

/** Every `t(…)` whose text a person can meet in the editor. */
export function findMessageCalls(): MessageCall[] {
  return TRANSLATED_FOLDERS.flatMap((folder) =>
    readdirSync(projectPath(folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.ts')).sort().flatMap((name) => callsIn(join(folder, name))))
}
