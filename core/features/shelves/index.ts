// Creates, moves, renames, disables, deletes and restores skills.
export type { ChangeResult } from './change-skill.ts'
export { createSkill, deleteSkill } from './edit.ts'
export { disabledRoots, disableSkill, enableSkill, moveSkill } from './move.ts'
export { followRename, renameSkill, renameSkillFile, subjectOfRename } from './rename.ts'
export { listVersionsAt, recordHandEdit, restoreText, restoreVersion } from './restore.ts'
export { fromTemplate, TEMPLATE_KINDS, type TemplateKind } from './templates.ts'
