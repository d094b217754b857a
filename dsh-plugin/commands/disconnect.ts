import { disconnect as disconnectHome } from '../../core/connect/connect.ts'
import { profilesWithOwnCopy } from '../../core/connect/connection.ts'
import { PACKAGE_NAME } from '../../core/connect/names.ts'
import type { Invocation, Output } from './command.ts'

export function disconnect({ desk }: Invocation): Output {
  const changed = disconnectHome(desk)
  const profiles = profilesWithOwnCopy(desk)
  const lines = [
    changed ? 'Disconnected. Your skills, candidates and history are kept.' : 'Not connected, so nothing was changed.',
    ...profiles.map(
      (name) => `The profile "${name}" has a copy of its own. To remove it: dsh plugin --profile ${name} remove ${PACKAGE_NAME}`,
    ),
  ]
  return { text: lines.join('\n'), data: { changed, stillInProfiles: profiles } }
}
