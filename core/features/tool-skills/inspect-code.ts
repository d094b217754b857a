import { type AnyNode, type ObjectExpression, parse } from 'acorn'
import { messageOf } from '../../base/refusal.ts'

export interface ToolSummary {
  name: string
  description: string
}

/** What the source of a plugin.js shows. The code is parsed and never run, so it can always do more than this lists. */
export interface CodeSummary {
  tools: ToolSummary[]
  /** Declared in `inject`, or fetched with `ctx.get`. */
  services: string[]
  /** Whether a tool's or service's name is worked out only when the code runs. */
  hasComputedNames: boolean
  /** Whether the code has a `return` outside any function, as DSH's runner requires. */
  returnsPlugin: boolean
  syntaxError?: string
}

function* descendants(root: AnyNode, enters: (node: AnyNode) => boolean = () => true): Generator<AnyNode> {
  const waiting = [root]
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    yield node
    const children = enters(node) ? (Object.values(node).flat() as (AnyNode | null)[]) : []
    for (const child of children.reverse()) if (typeof child?.type === 'string') waiting.push(child)
  }
}

function textOf(node: AnyNode | null | undefined): string | undefined {
  if (node?.type === 'Literal' && typeof node.value === 'string') return node.value
  if (node?.type === 'TemplateLiteral' && node.expressions.length === 0) return node.quasis[0]?.value.cooked ?? undefined
  if (node?.type !== 'BinaryExpression' || node.operator !== '+') return undefined
  const [left, right] = [textOf(node.left), textOf(node.right)]
  return left === undefined || right === undefined ? undefined : left + right
}

/** The last word of `name`, `a.name`, `a['name']`, or of the key in `name: value`. */
function nameOf(node: AnyNode): string | undefined {
  if (node.type === 'Identifier') return node.name
  if (node.type === 'MemberExpression') return node.computed ? textOf(node.property) : nameOf(node.property)
  if (node.type === 'Property') return node.computed ? textOf(node.key) : nameOf(node.key)
  return textOf(node)
}

function fieldOf(object: ObjectExpression, name: string): string | undefined {
  return textOf(object.properties.filter((field) => field.type === 'Property').findLast((field) => nameOf(field) === name)?.value)
}

function injectedNames(node: AnyNode): (string | undefined)[] {
  if (node.type === 'ArrayExpression') return node.elements.map(textOf)
  return node.type === 'ObjectExpression' ? node.properties.map(nameOf) : [undefined]
}

export function inspectCode(source: string): CodeSummary {
  const tools: Partial<ToolSummary>[] = []
  const services: (string | undefined)[] = []
  let program: AnyNode
  try {
    // DSH runs the source as the body of an async function.
    program = parse(source, {
      ecmaVersion: 'latest',
      allowReturnOutsideFunction: true,
      allowAwaitOutsideFunction: true,
      allowHashBang: false,
    })
  } catch (error) {
    return { tools: [], services: [], hasComputedNames: false, returnsPlugin: false, syntaxError: messageOf(error) }
  }
  for (const node of descendants(program)) {
    if (node.type === 'Property' && nameOf(node) === 'inject') services.push(...injectedNames(node.value))
    if (node.type === 'AssignmentExpression' && nameOf(node.left) === 'inject') services.push(...injectedNames(node.right))
    if (node.type !== 'CallExpression') continue
    const [first] = node.arguments
    if (nameOf(node.callee) === 'defineTool') {
      tools.push(
        first?.type === 'ObjectExpression' ? { name: fieldOf(first, 'name'), description: fieldOf(first, 'description') } : {},
      )
    } else if (node.callee.type === 'MemberExpression' && nameOf(node.callee) === 'get' && nameOf(node.callee.object) === 'ctx') {
      services.push(textOf(first))
    }
  }
  return {
    tools: tools.flatMap(({ name, description = '' }) => (name === undefined ? [] : { name, description })),
    services: [...new Set(services.filter((name) => name !== undefined))],
    hasComputedNames: services.includes(undefined) || tools.some(({ name }) => name === undefined),
    returnsPlugin: [...descendants(program, ({ type }) => !type.includes('Function'))].some(
      ({ type }) => type === 'ReturnStatement',
    ),
  }
}
