import {
  connect as connectHome,
  type ConnectOutcome,
  describeReport,
  diagnose,
  disconnect as disconnectHome,
  findTakeOver,
  offerTakeOver,
  PACKAGE_NAME,
  profilesWithOwnCopy,
  type TakeOver,
  takeOver,
} from '../../core/features/setup/index.ts'
import type { Invocation, Output } from './command.ts'
import { packageFolder } from './package-folder.ts'

const OUTCOME_MESSAGES: Record<ConnectOutcome, string> = {
  connected: 'Connected. Every DSH profile now loads the plugin.',
  updated: 'Updated the plugin. Restart any DSH that is running.',
  unchanged: 'Already connected.',
}

export async function connect({ desk, switches }: Invocation): Promise<Output> {
  const isWanted = switches.has('take-over')
  const offer = isWanted ? findTakeOver(desk) : offerTakeOver(desk)
  // Only the CLI offers this verb, so the running script is the package's dist/cli.cjs.
  const outcome = await connectHome(desk, packageFolder())
  if (offer && isWanted) await takeOver(desk, offer)
  return {
    text: [`${OUTCOME_MESSAGES[outcome]} DSH's home: ${desk.dshHome}`, ...describeOffer(offer, isWanted)].join('\n'),
    data: { outcome, home: desk.dshHome, skillInjector: offer ? { ...offer, takenOver: isWanted } : null },
  }
}

function describeOffer(offer: TakeOver | undefined, isWanted: boolean): string[] {
  if (!offer) return isWanted ? ['skill-injector has no selection left to take over.'] : []
  const names = offer.names.join(', ')
  if (!isWanted) return [`skill-injector has selected ${names}. "skill-desk connect --take-over" injects them with Skill Desk.`]
  const leftOut = offer.leftOut.length > 0 ? [`Left out, as not a skill name or past the limit: ${offer.leftOut.join(', ')}`] : []
  return [`Took over ${names}. Remove skill-injector from DSH, or they are injected twice.`, ...leftOut]
}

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

export async function doctor({ desk, cwd, switches }: Invocation): Promise<Output> {
  const sections = await diagnose(desk, [cwd], { fix: switches.has('fix') })
  const failed = sections.some(({ verdicts }) => verdicts.some(({ level }) => level === 'error'))
  return { text: describeReport(sections), data: sections, failed }
}
