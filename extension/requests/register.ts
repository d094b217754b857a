import type { EvolutionKind } from '../../core/features/learning/index.ts'
import { removeRequest } from '../../core/library/activity/requests.ts'
import type { Context } from '../commands/context.ts'
import { candidatesFrom, skillsFrom } from '../commands/subject.ts'
import { evidenceSubjectFrom } from '../evidence/subject.ts'
import { followOutcomes } from './outcomes.ts'
import { sayIfWaiting } from './waiting.ts'

const EVOLUTIONS: EvolutionKind[] = ['merge', 'split', 'replace', 'compose']

/** Only DSH calls a model, so each of these commands writes a request for DSH. Requests are shown under Pending. */
export function registerRequests(context: Context): void {
  const requestCommand = (name: string, run: (ask: typeof import('./ask.ts'), args: unknown[]) => Promise<unknown>): void =>
    context.command(name, async (...args) => {
      await run(await import('./ask.ts'), args)
      await context.model.refresh('requests', 'plugins')
      sayIfWaiting(context)
    })
  requestCommand('revise', async (ask, args) => ask.revise(context, (await candidatesFrom(context, args))[0]))
  requestCommand('draft', (ask, args) => ask.draft(context, args))
  requestCommand('repair', async (ask, args) =>
    ask.repair(context, (await skillsFrom(context, args, ({ path }) => context.model.suspects.has(path)))[0]),
  )
  requestCommand('writeCases', async (ask, args) => ask.writeCases(context, await evidenceSubjectFrom(context, args)))
  for (const kind of EVOLUTIONS) {
    requestCommand(kind, async (ask, args) => ask.evolve(context, kind, await skillsFrom(context, args, ({ error }) => !error)))
  }

  context.command('learn', async () => (await import('./learn.ts')).learnFromPastSessions(context))
  context.command('cancelRequest', async (row, rows) => {
    for (const { requestId } of (rows ?? [row]) as { requestId?: string }[]) {
      if (requestId !== undefined) removeRequest(context.desk, requestId)
    }
    await context.model.refresh('requests')
  })
  followOutcomes(context)
}
