// What a person needs to know to choose among the skills of a source.
import { Refusal } from '../../base/refusal.ts'
import { flatMapInSlices } from '../../base/slices.ts'
import { indexLibrary } from '../../library/search/library-index.ts'
import { listRoots } from '../../library/skills/roots.ts'
import { loadedSkills, scanLibrary } from '../../library/skills/scan.ts'
import type { Desk } from '../../store/desk.ts'
import { parseSkill } from '../../text/front-matter/skill-file.ts'
import { nearCopies } from '../../text/ranking/overlap.ts'
import { catalogLine } from '../../text/stock-catalog.ts'
import { estimateTokens } from '../../text/tokens.ts'
import type { Examined, ImportSource } from './import-source.ts'
import type { TransferOptions } from './sources/source-file.ts'

export interface Offer {
  /** Its path in the source, by which it can be chosen. */
  path: string
  name: string
  description: string
  /** `replaces`: a different skill with this name is on the user shelf. `unread`: the source is too large to read whole. */
  status: 'new' | 'update' | 'replaces' | 'present' | 'refused' | 'unread'
  /** Why it would be refused. */
  message?: string
  /** Estimates of its line in the catalog, and of its text when it is loaded. */
  tokens: { catalog: number; body: number }
  /** The files beside its SKILL.md. */
  files: number
  /** The person's skills that suit the same prompts, near-copies first. */
  overlaps: { name: string; nearCopy: boolean }[]
  /** The skills that it refers to, and that the person does not have. */
  needs: string[]
}

const LISTED_OVERLAPS = 3

export async function listOffers(
  desk: Desk,
  source: ImportSource,
  { cwds, ...options }: TransferOptions & { cwds: string[] },
): Promise<Offer[]> {
  const { pack } = source
  const skills = pack.choice.chosen.map(({ skill }) => skill)
  // A few skills can be imported from a source that is past the limits as a whole.
  const examined = await source.examine([], options).catch((error: unknown) => {
    if (!(error instanceof Refusal) || error.code !== 'limit') throw error
  })
  const index = await indexLibrary(desk, loadedSkills(await scanLibrary(listRoots(desk, { cwds }), options.signal)), options)
  return flatMapInSlices([...skills.entries()], ([position, found]) => {
    options.signal?.throwIfAborted()
    const each = examined?.[position]
    const adapted = each && 'skill' in each ? each.skill : undefined
    const [name, parsed] = [pack.nameOf(found), parseSkill(adapted?.text ?? found.text)]
    const { description = found.description, modelInvocable = true } = parsed.loads ? parsed.fields : {}
    const body = parsed.loads ? parsed.body : found.text.toString()
    const others =
      index.skills.length === 0 ? [] : nearCopies(index, { name, description, body }).filter(({ skill }) => skill.name !== name)
    const referred = (adapted?.adaptations ?? []).flatMap(({ kind, before }) => (kind === 'needs-skill' ? before : []))
    return [
      {
        path: source.pathOf(found),
        name,
        description,
        ...statusOf(each),
        tokens: { catalog: modelInvocable ? estimateTokens(catalogLine(name, description)) : 0, body: estimateTokens(body) },
        files: (adapted ?? found).resources.length,
        overlaps: others.slice(0, LISTED_OVERLAPS).map(({ skill, nearCopy }) => ({ name: skill.name, nearCopy })),
        needs: [...new Set(referred)].filter((other) => !source.earlier.has(other)),
      },
    ]
  })
}

function statusOf(examined: Examined | undefined): Pick<Offer, 'status' | 'message'> {
  if (!examined) return { status: 'unread' }
  if ('refusal' in examined) return { status: 'refused', message: examined.refusal }
  const { relation } = examined
  return { status: relation.kind === 'new' && relation.replaces ? 'replaces' : relation.kind }
}
