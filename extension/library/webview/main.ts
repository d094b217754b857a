import { useTranslations } from '../../../core/base/messages.ts'
import { type FromPage, ToPage } from '../protocol.ts'
import { LibraryView } from './library-view.ts'

declare function acquireVsCodeApi(): { postMessage: (message: FromPage) => void }

const editor = acquireVsCodeApi()
useTranslations({ contents: document.getElementById('translations')!.textContent })

const view = new LibraryView(document.body, (message) => editor.postMessage(message))
window.addEventListener('message', ({ data }) => {
  const message = ToPage.safeParse(data)
  if (message.success) view.receive(message.data)
})
editor.postMessage({ type: 'ready' })
