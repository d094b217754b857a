// The child process of `runInNode`.
import { runMocha, type Selection } from './run-mocha.ts'

const tally = await runMocha(JSON.parse(process.argv[2]!) as Selection)
process.send!(tally, () => process.exit())
