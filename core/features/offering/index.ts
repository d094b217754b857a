// Decides what the model is told of skills: the catalog, the search and load tools, and the injected skills.
export { catalogKindFor } from './catalog/budget.ts'
export { catalogFor, type Conversation } from './catalog/catalog.ts'
export { describedFor } from './catalog/described.ts'
export {
  LoadArguments,
  LoadResult,
  loadResult,
  loadToolSchema,
  renderLoad,
  resolveSkill,
  STOCK_TOOL,
  userOnlyRefusal,
} from './catalog/load-tool.ts'
export { makeOffer, mayLoad, type Offer, offered, type OfferedSkill, scanOrigins, type SkillsByOrigin } from './catalog/offer.ts'
export { previewCatalog } from './catalog/preview.ts'
export { renderSearch, runSearch, SearchArguments, SearchResult, searchToolSchema } from './catalog/search-tool.ts'
export { type ResourceBase, skillContent, type SkillContent } from './catalog/skill-content.ts'
export { jsonSchemaOf, readArguments } from './catalog/tool-schema.ts'
export { composerLine, type ComposerLine, type LineFacts } from './injection/composer-line.ts'
export { describeMode, describeNotConnected, describeState, needsAttention, statusLine } from './injection/describe.ts'
export { previewModelView } from './injection/preview.ts'
export { type Published, publishInjection, toPublished } from './injection/published.ts'
export { type InjectionReport, reportInjection, type SkillReport } from './injection/report.ts'
export { injectedSkills, type Injection, type Lookup } from './injection/resolved.ts'
export { InjectionResolver, type InjectionScope } from './injection/resolver.ts'
export { loadContent } from './injection/skill-files.ts'
export { changeText, injectionIn, injectionText, namesIn } from './injection/text.ts'
export { hasUnseenChange, linesOf } from './injection/unseen.ts'
