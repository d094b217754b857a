/** What the language server and its VS Code client say to each other beyond standard LSP. */

export const DIAGNOSTIC_SOURCE = 'skill-desk'

/** `initializationOptions`. Any client may send them, and all are optional. */
export interface ServerOptions {
  dshHome?: string
  agentsHome?: string
  /** The codes that are switched off. `skillDesk.checks.ignore` in a change of configuration replaces them. */
  ignore?: string[]
  translations?: Record<string, string>
  /** Set by a client that has the two commands below. */
  hasClientCommands?: boolean
}

/** A `workspace/executeCommand` of the server: publishes the diagnostics of every skill, and answers with a `LibrarySummary`. */
export const CHECK_LIBRARY_COMMAND = 'skill-desk.check-library'

export interface LibrarySummary {
  skills: number
  broken: number
  withWarnings: number
  /** The number of skills that are over one of our limits. */
  unchecked: number
}

/** Client commands that code actions use. The first takes a check code as its argument. */
export const IGNORE_CHECK_COMMAND = 'skillDesk.ignoreCheck'
export const CHANGE_ENCODING_COMMAND = 'workbench.action.editor.changeEncoding'
