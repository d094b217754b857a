import { hasConnectRow } from '../../core/connect/connection.ts'
import { addListing, listingIn } from '../../core/connect/listing.ts'
import { copyFolder } from '../../core/connect/plugin-copy.ts'
import { isInside, realPlaceOf } from '../../core/state/paths.ts'
import { profileFolder } from '../dsh-versions/index.ts'
import type { PluginPart } from '../runtime/runtime.ts'

/** Connect cannot do this itself: the profile may not exist yet, and only a running DSH knows whether it has the page. */
export const pluginsPage: PluginPart = {
  name: 'the listing on the Plugins page',
  needs: ['pluginManager', 'webServer'],
  mount(ctx, { desk }) {
    const profile = profileFolder(ctx)
    const isConnectsCopy = isInside(realPlaceOf(copyFolder(desk)), realPlaceOf(import.meta.dirname)) && hasConnectRow(desk)
    if (profile !== undefined && isConnectsCopy && listingIn(profile) === 'absent') addListing(desk, profile)
  },
}
