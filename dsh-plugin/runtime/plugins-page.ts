import { addListing, copyFolder, hasCurrentConnectRow, listingIn, MANIFEST_FILE } from '../../core/features/setup/index.ts'
import type { Desk } from '../../core/store/desk.ts'
import { isInside, realPathOf } from '../../core/store/paths.ts'
import { watchEntries } from '../../core/store/watch.ts'
import type { Context } from '../dsh-versions/dsh-types.ts'
import { profileFolder } from '../dsh-versions/index.ts'

/**
 * Keeps `start` mounted while Skill Desk is enabled on DSH Web's Plugins page, and lists Connect's copy on that page. Connect
 * cannot list it: the profile may not exist yet, and only a running DSH knows whether it has the page.
 */
export function whileSwitchedOn(
  ctx: Context,
  desk: Desk,
  start: (ctx: Context) => void,
  onError: (error: unknown) => void,
): void {
  const profile = profileFolder(ctx)
  if (profile === undefined || !isInside(realPathOf(copyFolder(desk)), realPathOf(import.meta.dirname))) return start(ctx)

  let running: ReturnType<Context['plugin']> | undefined
  const follow = (): void => {
    if (['on', 'absent'].includes(listingIn(profile))) return void (running ??= ctx.plugin(start))
    running?.dispose().catch(onError)
    running = undefined
  }
  follow()
  ctx.inject(['pluginManager', 'webServer'], (withPage) => {
    try {
      if (listingIn(profile) === 'absent' && hasCurrentConnectRow(desk)) addListing(desk, profile)
    } catch (error) {
      onError(error)
    }
    withPage.effect(() => {
      const watcher = watchEntries(profile, [MANIFEST_FILE], { depth: 0, above: 0 }, { onChange: follow, onError })
      watcher.ready.then(follow).catch(onError)
      return () => watcher.close()
    })
  })
}
