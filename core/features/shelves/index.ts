// Creates, moves, renames, disables, deletes and restores skills.
export { createSkill, deleteSkill, restoreVersion } from './edit.ts'
export { disabledRoots, disableSkill, enableSkill, moveSkill, renameSkill } from './move.ts'
export { fromTemplate, TEMPLATE_KINDS, type TemplateKind } from './templates.ts'
