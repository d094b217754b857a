type Attributes = Record<string, string | number | undefined>
export type Child = Node | string | false | undefined

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) if (value !== undefined) element.setAttribute(name, String(value))
  element.append(...children.filter((child) => child !== false && child !== undefined))
  return element
}

/** A string child becomes a text node, so no skill's text is ever parsed as HTML. */
export function html<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  return fill(document.createElement(tag), attributes, children)
}

export function svg(tag: keyof SVGElementTagNameMap, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children)
}

export function button(attributes: Attributes, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const element = html('button', { type: 'button', ...attributes }, ...children)
  element.addEventListener('click', onClick)
  return element
}

/** Replaces the children of `container`. Focus moves to the control with the same `data-key`, or else to the container. */
export function redraw(container: HTMLElement, ...children: Child[]): void {
  const focused = container.contains(document.activeElement) ? (document.activeElement as HTMLElement) : undefined
  container.replaceChildren()
  fill(container, {}, children)
  if (!focused || !document.hasFocus()) return
  const successor = [...container.querySelectorAll<HTMLElement>('[data-key]')].find(
    ({ dataset }) => dataset.key === focused.dataset.key,
  )
  ;(successor ?? container).focus({ preventScroll: true })
}
