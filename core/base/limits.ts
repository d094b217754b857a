export const MAX_SKILL_BYTES = 2 * 1024 * 1024
export const MAX_FRONT_MATTER_BYTES = 64 * 1024
export const MAX_YAML_ALIASES = 100
export const MAX_IMPORT_BYTES = 100 * 1024 * 1024
export const MAX_IMPORT_FILES = 10_000
/** What one imported skill may bring in from outside its folder. */
export const MAX_SHARED_FILES = 300
export const MAX_SHARED_BYTES = 10 * 1024 * 1024
export const MAX_DOWNLOAD_BYTES = 250 * 1024 * 1024
export const MAX_INJECTED_SKILLS = 16
export const MAX_PENDING_CANDIDATES = 50
/** A skill that was neither used nor changed for this long counts as unused. */
export const UNUSED_AFTER_DAYS = 30
export const DAY_MS = 86_400_000
