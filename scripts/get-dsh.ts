// npm run get-dsh: fetches DSH 0.2, and fails where the other scripts would fall back on 0.1.
import { messageOf } from '../core/base/refusal.ts'
import { fetchHost, isOld } from '../test/support/dsh/hosts.ts'

try {
  const host = fetchHost()
  if (isOld(host)) throw new Error(`DSH_BIN names DSH ${host.version}.`)
  console.log(`DSH ${host.version}: ${host.bin}`)
} catch (error) {
  console.error(`DSH 0.2 could not be had. ${messageOf(error)}`)
  process.exit(1)
}
