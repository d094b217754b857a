import { hashOf } from '../../base/hash.ts'
import { t } from '../../base/messages.ts'
import { candidateFolder, type Evidence, listPending, listSettled } from '../../library/candidate.ts'
import { listRoots } from '../../library/skills/roots.ts'
import { loadedSkills, scanLibrary } from '../../library/skills/scan.ts'
import { CLIENT_CODE_FILE, HOST_CODE_FILE, isSameCode, readSkillCode, type SkillCode } from '../../library/skills/skill-code.ts'
import { readSkillFile, type Skill } from '../../library/skills/skill.ts'
import type { Desk } from '../../store/desk.ts'
import { composeSkill } from '../../text/front-matter/edit-front-matter.ts'
import { slugify } from '../../text/front-matter/skill-name.ts'
import { maskJson } from '../../text/secrets/mask-json.ts'
import { Placeholders } from '../../text/secrets/placeholders.ts'
import { addEvidence, fileCandidate, type Filing } from '../review/index.ts'
import { inspectCode, type ToolSummary } from './inspect-code.ts'
import { hasCode } from './tool-state.ts'

/** A dynamic package that the agent defined and ran. */
export interface DefinedPackage {
  name: string
  purpose: string
  host: string
  client?: string | undefined
}

function skillText(name: string, { purpose }: DefinedPackage, tools: ToolSummary[]): string {
  const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim()
  const body =
    tools.length === 0
      ? ['Loading this skill starts its plugin.']
      : [
          'Loading this skill adds these tools. Call them rather than doing their work by hand.',
          '',
          ...tools.map((tool) => `- \`${tool.name}\`: ${oneLine(tool.description)}`),
        ]
  return composeSkill(
    { name, description: oneLine(purpose), modelInvocable: true, userInvocable: true },
    [`# ${name}`, '', ...body].join('\n'),
  )
}

/** Picks a name that no other skill has, because accepting a candidate with the same name would replace that skill. */
function freeName({ name }: DefinedPackage, tools: ToolSummary[], skills: Skill[]): string {
  const wanted = slugify(/[A-Za-z]{3}/.test(name) ? name : (tools[0]?.name ?? name))
  const taken = new Set(skills.map((skill) => skill.name))
  let free = wanted
  for (let count = 1; taken.has(free); count++) free = `${wanted}-tool${count > 1 ? `-${count}` : ''}`
  return free
}

function codeIn(folder: string | undefined): SkillCode | undefined {
  return hasCode(folder) ? readSkillCode(folder) : undefined
}

/**
 * Files a package as a candidate: an update if a skill already has one of its tools, or else a new skill. Returns `undefined` if
 * the user already has this code or has rejected it.
 */
export async function capturePackage(
  desk: Desk,
  unmasked: DefinedPackage,
  evidence: Evidence,
  { knownSecrets, conversation = '' }: { knownSecrets?: string[]; conversation?: string } = {},
): Promise<Filing | undefined> {
  const placeholders = new Placeholders(conversation)
  const masked = maskJson(unmasked, knownSecrets)
  const generalise = (text: string): string => placeholders.putIn(text, '')
  const defined = {
    name: generalise(masked.name),
    purpose: generalise(masked.purpose),
    host: generalise(masked.host),
    client: masked.client && generalise(masked.client),
  }
  const hashes = { host: hashOf(defined.host), client: defined.client === undefined ? undefined : hashOf(defined.client) }
  const { tools } = inspectCode(defined.host)
  const skills = loadedSkills(
    await scanLibrary(listRoots(desk, { cwds: evidence.cwd ? [evidence.cwd] : [], sessionIds: [evidence.sessionId] })),
  )
  const toolSkills = skills.flatMap((skill) => {
    const code = codeIn(skill.folder)
    return code ? { skill, code } : []
  })
  if (toolSkills.some(({ code }) => isSameCode(code.hashes, hashes))) return undefined
  const seen = [...listPending(desk), ...listSettled(desk).filter(({ settled }) => settled?.as === 'rejected')].find(
    (candidate) =>
      candidate.proposals.some((proposal) => isSameCode(codeIn(candidateFolder(desk, candidate, proposal))?.hashes, hashes)),
  )
  if (seen) return seen.settled ? undefined : { outcome: 'evidence', candidate: await addEvidence(desk, seen.id, [evidence]) }

  const isRedefined = ({ name }: ToolSummary): boolean => tools.some((tool) => tool.name === name)
  const owner = toolSkills.find(({ code }) => inspectCode(code.host.toString()).tools.some(isRedefined))?.skill
  const target = owner && { name: owner.name, path: owner.path, text: readSkillFile(owner.path).toString() }
  const name = target?.name ?? freeName(defined, tools, skills)
  const resources = [{ path: HOST_CODE_FILE, content: defined.host }]
  if (defined.client !== undefined) resources.push({ path: CLIENT_CODE_FILE, content: defined.client })
  const wasMasked = defined.host !== unmasked.host || defined.client !== unmasked.client
  return fileCandidate(desk, {
    kind: target ? 'update' : 'new',
    origin: 'captured',
    reason: wasMasked
      ? t('The agent defined and ran this code. A secret in it was masked, so it may need an edit to work.')
      : t('The agent defined and ran this code.'),
    evidence: [evidence],
    skills: [
      { name, text: target?.text ?? skillText(name, defined, tools), resources, target, placeholders: placeholders.names },
    ],
  })
}
