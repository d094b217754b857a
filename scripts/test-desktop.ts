// npm run test:desktop [-- path… --grep pattern]: the extension suite in a downloaded desktop VS Code.
import '../esbuild.mjs'
import { runTests, TestRunFailedError } from '@vscode/test-electron'
import { createProfile } from '../test/support/editor/code-server.ts'
import { projectPath } from '../test/support/project.ts'
import { prepareHostRun } from '../test/support/runner/host-run.ts'
import { runSuites } from '../test/support/runner/suites.ts'

await runSuites({
  async extension(selection) {
    const run = await prepareHostRun(selection)
    try {
      await runTests({
        cachePath: projectPath('.cache/vscode'),
        extensionDevelopmentPath: projectPath(),
        extensionTestsPath: run.mainPath,
        extensionTestsEnv: run.env,
        launchArgs: [run.home.workspace, ...createProfile({}).args],
      })
    } catch (error) {
      // Failed specs are in the tally.
      if (!(error instanceof TestRunFailedError)) throw error
    }
    run.printProgress()
    return run.tally()
  },
})
