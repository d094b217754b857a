import type { IncomingHttpHeaders } from 'node:http'

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/

/**
 * DSH checks no plugin route, so any page could read ours. The Host must be loopback or one that DSH was told to trust,
 * which stops DNS rebinding, and an Origin must be that very host.
 */
export function isTrustedRequest({ host, origin, 'sec-fetch-site': site }: IncomingHttpHeaders, trustedHosts: string[]): boolean {
  const target = parse(`http://${host ?? ''}`)
  if (!target || host?.includes('@')) return false
  const isKnown =
    LOOPBACK.test(target.hostname) || trustedHosts.some((entry) => [target.hostname, target.host].includes(entry.toLowerCase()))
  return isKnown && site !== 'cross-site' && (origin === undefined || parse(origin)?.host === target.host)
}

function parse(address: string): URL | undefined {
  return URL.canParse(address) ? new URL(address) : undefined
}
