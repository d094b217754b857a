export const PACKAGE_NAME = 'dsh-skill-desk'
export const ROW_ID = 'skill-desk'
/** The group that holds the row which Connect adds. */
export const GROUP_ID = 'skill-desk-connect'
export const PATCH_FILE = 'cordis.patch.yml'
