import { describeActivity, readActivity } from '../../core/activity/activity.ts'
import type { Request } from '../../core/activity/requests.ts'
import { t } from '../../core/messages.ts'
import type { Context } from '../shell/context.ts'
import { showInfo } from '../shell/notify.ts'

/** A request that ends without a candidate would otherwise vanish from the tree without a word. */
export function followOutcomes(context: Context): void {
  let inProgress: Request[] = []
  context.own(
    context.model.onDidChange(
      (part) =>
        part === 'requests' &&
        context.guard(() => {
          const { requests } = context.model
          const ended = inProgress.filter(({ id }) => !requests.some((request) => request.id === id))
          inProgress = requests.filter(
            ({ ask }) => ask.type === 'revise' || ask.type === 'evolve' || (ask.type === 'draft' && ask.turnId === undefined),
          )
          const lines = ended.length ? readActivity(context.desk) : []
          for (const { id } of ended) {
            const outcome = lines.findLast(({ requestId }) => requestId === id)
            if (outcome && outcome.candidateId === undefined) {
              showInfo(describeActivity(outcome), { title: t('Show Activity Log'), command: 'skillDesk.showActivity' })
            }
          }
        }),
    ),
  )
}
