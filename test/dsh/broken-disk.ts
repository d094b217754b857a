// Loaded into DSH. While the file BROKEN_DISK exists, every write to our state fails with the error code that it holds.
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { join } from 'node:path'

const state = join(process.env.DSH_HOME!, 'skill-desk')
const flag = process.env.BROKEN_DISK!
const NEED_SPACE = ['writeFileSync', 'appendFileSync', 'mkdirSync']

for (const call of [...NEED_SPACE, 'renameSync', 'unlinkSync', 'rmdirSync']) {
  const original = fs[call]
  fs[call] = (path: unknown, ...rest: unknown[]) => {
    const code = String(path).startsWith(state) && fs.existsSync(flag) && fs.readFileSync(flag, 'utf8')
    const isNeedless = call === 'mkdirSync' && fs.existsSync(String(path))
    if (code && !isNeedless && (code !== 'ENOSPC' || NEED_SPACE.includes(call))) throw Object.assign(new Error(`${code}: ${call}`), { code, errno: -1 })
    return original(path, ...rest)
  }
}
syncBuiltinESMExports()
