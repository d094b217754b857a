// Node runs this in the background DSH before DSH's own code.
// At each start DSH empties its profile's cordis.yml and writes the same text again. Another DSH that reads the file at that instant
// fails to start, and in a script the person's next run starts just when the background DSH does. So that write is left out.
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { basename } from 'node:path'

const { writeFileSync } = fs

fs.writeFileSync = (path, data, options) => {
  const isProfileRoot = typeof path === 'string' && basename(path) === 'cordis.yml' && fs.existsSync(path)
  if (!isProfileRoot || fs.readFileSync(path, 'utf8') !== data) writeFileSync(path, data, options)
}
syncBuiltinESMExports()
