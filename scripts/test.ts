// npm test [-- suite-or-path… --grep pattern]
import '../esbuild.mjs'
import { currentHost, hostEnv, isOld, OLD_HOST } from '../test/support/dsh/hosts.ts'
import { runInCodeServer } from '../test/support/runner/in-code-server.ts'
import { runInNode } from '../test/support/runner/in-node.ts'
import { runSuites } from '../test/support/runner/suites.ts'

console.log(`Testing on DSH ${currentHost().version}`)
await runSuites({
  unit: runInNode,
  fuzz: runInNode,
  faults: runInNode,
  dsh: runInNode,
  ...(!isOld() && { 'dsh@0.1': (selection) => runInNode(selection, hostEnv(OLD_HOST)) }),
  extension: runInCodeServer,
  e2e: runInNode,
  packages: runInNode,
})
