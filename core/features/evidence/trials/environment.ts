// Decides which of the person's environment variables a run gets.
import { join } from 'node:path'
import type { Desk } from '../../../store/desk.ts'

/** What programs need in order to run. None of these holds a secret. */
const FOR_TOOLS =
  /^(?:PATH|PATHEXT|LANG|LANGUAGE|LC_\w+|TZ|TERM|SHELL|USER|LOGNAME|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|SSL_CERT_(?:FILE|DIR)|NODE_EXTRA_CA_CERTS|(?:JAVA|RUSTUP)_HOME|GOROOT|HOME|USERPROFILE|TMPDIR|TE?MP|GIT_CEILING_DIRECTORIES)$/i
/** What DSH needs in order to reach the model. */
const FOR_DSH = /^(?:DEEPSEEK_\w+|DSH_TELEMETRY_\w+|\w+_API_KEY|(?:HTTPS?|ALL|NO)_PROXY|ELECTRON_RUN_AS_NODE)$/i
/** DSH itself keeps variables with these names from its tools. */
const KEPT_BY_DSH = /^DSH_|KEY|PASSWORD|SECRET|TOKEN/i

/** `settings` is the text of DSH's own settings. A variable that they name, such as a provider's key, is passed on too. */
export function environmentOfRun(desk: Desk, folder: string, settings: string): NodeJS.ProcessEnv {
  const named = new Set(
    [...settings.matchAll(/(?:Env["']?\s*:\s*["']?|process\.env(?:\.|\[["']))(\w+)/g)].map(([, name]) => name),
  )
  const isPassed = (name: string): boolean => FOR_TOOLS.test(name) || FOR_DSH.test(name) || named.has(name)
  const [home, temporary] = [join(folder, 'home'), join(folder, 'tmp')]
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => isPassed(name))),
    DSH_HOME: desk.dshHome,
    DSH_PERMISSION_MODE: undefined,
    HOME: home,
    USERPROFILE: home,
    TMPDIR: temporary,
    TEMP: temporary,
    TMP: temporary,
    // Otherwise git would find a repository that holds the person's home folder.
    GIT_CEILING_DIRECTORIES: folder,
  }
}

/** Call inside DSH, once it has started. It has its own copy by then, and its tools inherit only what is left here. */
export function hideFromTools(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(env)) if (!FOR_TOOLS.test(name) && !KEPT_BY_DSH.test(name)) delete env[name]
}
