import { readOptions } from '../../../library/options/saved-options.ts'
import { withExperience } from '../../../library/search/experience.ts'
import { indexLibrary } from '../../../library/search/library-index.ts'
import type { Desk } from '../../../store/desk.ts'
import { stockCatalog } from '../../../text/stock-catalog.ts'
import { estimateTokens } from '../../../text/tokens.ts'
import { type Catalog, catalogFor } from './catalog.ts'
import { loadToolSchema, STOCK_TOOL } from './load-tool.ts'
import { makeOffer, type OfferScope, scanOrigins } from './offer.ts'
import { searchToolSchema } from './search-tool.ts'

/** Estimated from a real request of DSH 0.2.1-rc.2. */
const STOCK_TOOL_TOKENS = 75
const STOCK_GUIDANCE_TOKENS = 145

export interface CatalogPreview {
  /** `stock` if the options leave DSH's own catalog in place. */
  kind: Catalog['kind'] | 'stock'
  /** How many skills the model can load. */
  skillCount: number
  /** The catalog message, or empty if none is sent. */
  text: string
  tokens: number
  /** The definitions of the two tools, as JSON. */
  toolsText: string
  toolTokens: number
  /** What stock DSH would send for these skills: its list, the guidance around it and its `skill` tool. */
  stockTokens: number
}

/**
 * Previews the catalog of a new session in `cwd`, from the roots on disk. Over the budget, the catalog depends on the prompt. The
 * default prompt is the first skill's description, so the cost shown is that of a turn with matches.
 */
export async function previewCatalog(
  desk: Desk,
  scope: OfferScope & { prompt?: string | undefined } = {},
): Promise<CatalogPreview> {
  const { values: options, off } = readOptions(desk)
  const origins = await scanOrigins(desk, options, scope)
  const { skills } = makeOffer(origins, options)
  const inDsh =
    options.catalogSource === 'filesystem' ? await scanOrigins(desk, { ...options, catalogSource: 'registry' }, scope) : origins
  const stock = stockCatalog(makeOffer({ ...inDsh, dirs: [] }, options).skills)
  const stockTokens = STOCK_TOOL_TOKENS + (stock === '' ? 0 : STOCK_GUIDANCE_TOKENS + estimateTokens(stock))
  const toolsText = off.has('catalog') ? '' : JSON.stringify([searchToolSchema(options), loadToolSchema(options)], null, 2)
  const common = { skillCount: skills.length, toolsText, toolTokens: estimateTokens(toolsText.replace(/\n */g, '')), stockTokens }
  if (off.has('catalog') || !options.replaceTools.includes(STOCK_TOOL))
    return { ...common, kind: 'stock', text: stock, tokens: stockTokens }

  const prompt = scope.prompt ?? skills[0]?.description ?? ''
  const catalog = await catalogFor(prompt, skills, async () => withExperience(desk, await indexLibrary(desk, skills, options)), {
    ...options,
    loadToolName: STOCK_TOOL,
  })
  const text = skills.length > 0 ? catalog.text : ''
  return { ...common, kind: catalog.kind, text, tokens: estimateTokens(text) }
}
