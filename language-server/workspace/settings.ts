import type { ClientCapabilities, InitializeParams } from 'vscode-languageserver'
import * as z from 'zod/mini'
import { useTranslations } from '../../core/base/messages.ts'
import { type Desk, locateDesk } from '../../core/store/desk.ts'
import { pathOf } from '../lsp/convert.ts'
import type { ServerOptions } from '../lsp/protocol.ts'

export interface Settings {
  desk: Desk
  /** The workspace's folders. */
  cwds: string[]
  ignored: string[]
  hasClientCommands: boolean
  client: ClientCapabilities
}

/** An invalid option is dropped, and the other options still apply. */
function lenient<T extends z.ZodMiniType>(schema: T): z.ZodMiniCatch<z.ZodMiniOptional<T>> {
  return z.catch(z.optional(schema), undefined)
}

const Options = z.catch(
  z.object({
    dshHome: lenient(z.string()),
    agentsHome: lenient(z.string()),
    ignore: lenient(z.array(z.string())),
    translations: lenient(z.record(z.string(), z.string())),
    hasClientCommands: lenient(z.boolean()),
  }),
  {},
)

const Configuration = z.object({ skillDesk: z.object({ checks: z.object({ ignore: z.array(z.string()) }) }) })

export function readSettings(params: InitializeParams): Settings {
  const options: ServerOptions = Options.parse(params.initializationOptions)
  if (options.translations) useTranslations({ contents: options.translations })
  const folders = params.workspaceFolders?.map(({ uri }) => uri) ?? (params.rootUri ? [params.rootUri] : [])
  return {
    desk: locateDesk(options),
    cwds: folders.flatMap((uri) => pathOf(uri) ?? []),
    ignored: options.ignore ?? [],
    hasClientCommands: options.hasClientCommands ?? false,
    client: params.capabilities,
  }
}

/** The check codes that a configuration switches off, or undefined if it has no such setting. */
export function ignoredIn(configuration: unknown): string[] | undefined {
  return Configuration.safeParse(configuration).data?.skillDesk.checks.ignore
}
