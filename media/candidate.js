// Shows the markup that extension/review/candidate-page.ts sends, in which all text is already escaped.
/* global window, document, acquireVsCodeApi */
window.addEventListener('message', ({ data, origin }) => {
  if (origin === window.origin) document.body.innerHTML = data
})
acquireVsCodeApi().postMessage('ready')
