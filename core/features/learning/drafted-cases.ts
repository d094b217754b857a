// The cases that the drafting model writes for a skill.
import { join } from 'node:path'
import { existsSync } from 'node:fs'
import { messageOf } from '../../base/refusal.ts'
import { CASES_FILE, parseCases } from '../../text/cases.ts'
import type { WrittenSkill } from './reply.ts'
import type { ShownFile } from './skill-files.ts'
import type { WrittenFile } from './written-files.ts'

const FORM = `=== ${CASES_FILE} ===
{"evals": [
  {"id": 1, "prompt": "<a request that is complete in itself>", "should_trigger": true, "assertions": ["<a fact that a grader can check in the agent's calls, files or answer>"]},
  {"id": 2, "prompt": "<a request on a nearby subject that the skill is not for>", "should_trigger": false}
]}
Cases are run with and without the skill, in a throwaway copy of the project, so assert what an agent without the skill would get \
wrong, and never that the skill was used. In place of "assertions" a case may have "verify": a shell command that exits 0 in that \
copy only if the work is right. The copy has the real network, so give neither to a request that deploys, publishes, sends or \
changes anything outside the project's folder.`

export const CASES_FOR_NEW_SKILL = `Give a new skill two to four short cases that are drawn from the turn, after its SKILL.md:\n${FORM}`

export const CASES_TASK = `Write cases for the skill, so that a person can test it: two or three with assertions or "verify", and \
about ten more with only "should_trigger". Half of those should be near misses. Word the requests as people do, not as the skill \
does. Keep every case that it has. Change nothing else. The form is:\n${FORM}`

/** Why the cases in a drafted file cannot be used, if they cannot. */
export function faultOfCases({ path, content }: WrittenFile): string | undefined {
  try {
    return path === CASES_FILE ? parseCases(content).problems[0] : undefined
  } catch (error) {
    return messageOf(error)
  }
}

/** Nobody asked for these cases, so ones that are faulty or would overwrite the skill's own are not worth a second call. */
export function withoutUnfitCases(
  skill: WrittenSkill,
  folderOfTarget: string | undefined,
  shown: ShownFile[] = [],
): WrittenSkill {
  const overwrites =
    folderOfTarget !== undefined && existsSync(join(folderOfTarget, CASES_FILE)) && !shown.some(({ path }) => path === CASES_FILE)
  return { ...skill, files: skill.files.filter((file) => file.path !== CASES_FILE || !(overwrites || faultOfCases(file))) }
}
