// npm test [-- suite-or-path… --grep pattern]
import '../esbuild.mjs'
import { runInCodeServer } from '../test/support/runner/in-code-server.ts'
import { runInNode } from '../test/support/runner/in-node.ts'
import { withSecondTry } from '../test/support/runner/second-try.ts'
import { runSuites } from '../test/support/runner/suites.ts'

await runSuites({
  unit: runInNode,
  fuzz: runInNode,
  faults: runInNode,
  dsh: runInNode,
  extension: runInCodeServer,
  e2e: withSecondTry(runInNode),
  packages: runInNode,
})
