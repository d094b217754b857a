import { remoteAddress, startEditor } from '../editor/editor.ts'
import { projectPath } from '../project.ts'
import { waitFor } from '../wait.ts'
import { prepareHostRun } from './host-run.ts'
import type { Selection } from './run-mocha.ts'
import type { Tally } from './tally.ts'

const TIME_LIMIT_MS = 15 * 60_000

/** Runs spec files inside code-server's extension host, with the checkout as the extension. */
export async function runInCodeServer(selection: Selection): Promise<Tally> {
  const run = await prepareHostRun(selection)
  let ended = false
  const end = (): void => { ended = true }
  const editor = await startEditor({
    home: run.home,
    env: run.env,
    extensions: [],
    async beforeLoad(page, address) {
      const remote = (path: string): string => remoteAddress(address, path)
      const payload = [['extensionDevelopmentPath', remote(projectPath())], ['extensionTestsPath', remote(run.mainPath)]]
      address.searchParams.set('payload', JSON.stringify(payload))
      // The workbench calls this global, where it exists, when an extension test run is over.
      await page.exposeFunction('codeAutomationExit', end)
      page.on('crash', end)
    },
  })
  try {
    await waitFor('the specs in the extension host', () => {
      run.printProgress()
      return ended || editor.server.process.output().includes('Extension Host Process exited')
    }, TIME_LIMIT_MS)
    return run.tally()
  } finally {
    await editor.stop()
  }
}
