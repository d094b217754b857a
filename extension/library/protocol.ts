// All that passes between the extension and the Library's page. Every string is shown as text.
import * as z from 'zod/mini'
import { STATUSES } from '../../core/library/status.ts'

export const SECTIONS = ['pending', 'session', 'project', 'user'] as const
/** A shelf, or the pending candidates. */
export type Section = (typeof SECTIONS)[number]

const Card = z.object({
  /** The id of a candidate or of a skill's record. A record's id stays the same when the skill moves. */
  id: z.string(),
  name: z.string(),
  /** The start of the description. */
  summary: z.string(),
  section: z.enum(SECTIONS),
  /** The project or session that its shelf belongs to. */
  owner: z.optional(z.object({ id: z.string(), title: z.string() })),
  /** The card shows the first status as its stamp. */
  states: z.array(z.enum(STATUSES)),
  isUnused: z.optional(z.boolean()),
  /** For a candidate: its kind, in words. */
  kind: z.optional(z.string()),
  uses: z.int(),
  lastUsedAt: z.optional(z.number()),
  /** The tokens that loading the skill costs. Absent until measured. */
  tokens: z.optional(z.int()),
})
export type Card = z.infer<typeof Card>

/** A skill's name, and its card's id if it has a card. */
const Mention = z.object({ name: z.string(), cardId: z.optional(z.string()) })
export type Mention = z.infer<typeof Mention>

const Relative = z.extend(Mention, { relation: z.string() })
export type Relative = z.infer<typeof Relative>

/** A button. The page sends its id back, and never names a command. */
const Action = z.object({ id: z.string(), title: z.string() })
export type Action = z.infer<typeof Action>

const Detail = z.object({
  card: Card,
  purpose: z.string(),
  warnings: z.array(z.string()),
  facts: z.array(z.object({ label: z.string(), value: z.string() })),
  parents: z.array(Relative),
  children: z.array(Relative),
  /** Newest first. */
  versions: z.array(z.object({ number: z.int(), at: z.number(), origin: z.string() })),
  /** Uses on each recent day, ending today. */
  dailyUses: z.array(z.int()),
  /** The latest uses of the latest versions, newest version first. A point's action opens its turn. */
  outcomes: z.array(
    z.object({
      label: z.string(),
      summary: z.string(),
      points: z.array(z.object({ actionId: z.string(), label: z.string(), tokens: z.int(), wentBadly: z.boolean() })),
    }),
  ),
  /** The first is the main one. */
  actions: z.array(Action),
  /** The sentences that Mira, the page's librarian character, says about the card. */
  remark: z.array(z.string()),
})
export type Detail = z.infer<typeof Detail>

/** Estimated tokens in each request. */
const Cost = z.object({ catalog: z.int(), injected: z.int(), stock: z.int(), connected: z.boolean() })
export type Cost = z.infer<typeof Cost>

const TurnEvent = z.object({
  kind: z.enum(['injected', 'picked', 'loaded', 'drafted', 'not-drafted', 'note']),
  skills: z.array(Mention),
  why: z.string(),
})
export type TurnEvent = z.infer<typeof TurnEvent>

const Turn = z.object({ at: z.number(), title: z.string(), events: z.array(TurnEvent) })
export type Turn = z.infer<typeof Turn>

export const ToPage = z.discriminatedUnion('type', [
  /** Carries only the changes, in batches, so that a large library blocks neither side. */
  z.object({ type: z.literal('cards'), changed: z.array(Card), removed: z.array(z.string()) }),
  z.object({ type: z.literal('cost'), cost: Cost }),
  z.object({ type: z.literal('timeline'), turns: z.array(Turn) }),
  z.object({ type: z.literal('setup'), showsMira: z.boolean(), firstSteps: z.array(Action), problems: z.array(z.string()) }),
  /** Answers `choose`, and follows any change to the chosen card. */
  z.object({ type: z.literal('detail'), detail: Detail }),
  /** Answers `search`, best first. Until the library has been indexed, only names and descriptions are searched. */
  z.object({ type: z.literal('matches'), query: z.string(), ids: z.array(z.string()), isRough: z.boolean(), isCut: z.boolean() }),
])
export type ToPage = z.infer<typeof ToPage>

export const FromPage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('search'), query: z.string() }),
  z.object({ type: z.literal('choose'), cardId: z.string() }),
  /** Without `actionId`, the card's main action. Without `cardId`, one of the first steps. */
  z.object({ type: z.literal('act'), cardId: z.optional(z.string()), actionId: z.optional(z.string()) }),
])
export type FromPage = z.infer<typeof FromPage>
