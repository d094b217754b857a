import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { draftFromTurn } from '../../../core/features/learning/draft-turn.ts'
import type { Drafter, Prompt } from '../../../core/features/learning/drafter.ts'
import { prepareTurn, type RawTurn, secretsOfTurn } from '../../../core/features/learning/prepare-turn.ts'
import { saveTurn } from '../../../core/features/learning/saved-turns.ts'
import { parseSkill } from '../../../core/text/front-matter/skill-file.ts'
import { sessionRoot } from '../../../core/library/skills/roots.ts'
import { loadedSkills, scanLibrary } from '../../../core/library/skills/scan.ts'
import { resolveOptions } from '../../../core/library/options/options.ts'
import { listPending, candidateFile } from '../../../core/library/candidate.ts'
import { fileCandidate } from '../../../core/features/review/file-candidate.ts'
import { rejectCandidate } from '../../../core/features/review/settle.ts'
import { worthRemembering } from '../../../core/text/secrets/mask.ts'
import { locateDesk } from '../../../core/store/desk.ts'
import type { TrialTurn } from '../../fixtures/prompt-trial/turns.ts'
import { createHome, writeFile } from '../../support/home.ts'

type Answer = string | { text: string; cutOff: boolean }

function nameOf(text: string): string {
  const parsed = parseSkill(text)
  if (!parsed.loads) throw new Error(parsed.error.message)
  return parsed.fields.name
}

export function rawTurn(parts: Partial<RawTurn> = {}): RawTurn {
  const steps = [{ tool: 'bash', arguments: { command: 'ls' }, result: '', failed: false }]
  return { sessionId: 'session-a', turn: 1, earlier: [], request: 'Do the work', steps, answer: 'Done.', loaded: [], ...parts }
}

export async function withUserHome<T>(home: string, work: () => T): Promise<Awaited<T>> {
  const before = process.env.HOME
  process.env.HOME = home
  try {
    return await work()
  } finally {
    process.env.HOME = before
  }
}

/** A real state folder with a scripted model. */
export class DraftingDesk {
  readonly home = createHome()
  readonly desk = locateDesk({}, this.home.env)
  readonly prompts: Prompt[] = []
  private readonly options
  private turns = 0

  constructor(options: Record<string, unknown> = {}) {
    this.options = resolveOptions(options).values
  }

  /** A drafter whose model gives these answers and fails the test if it is asked for more. */
  answering(...answers: Answer[]): Drafter {
    return {
      desk: this.desk,
      options: this.options,
      knownSecrets: [],
      skillsIn: async (roots) => loadedSkills(await scanLibrary(roots)),
      ancestryOf: async (id) => [id],
      ask: async (prompt) => {
        this.prompts.push(prompt)
        const answer = answers.shift()
        if (answer === undefined) throw new Error('The model was asked once too often.')
        return typeof answer === 'string' ? { text: answer, cutOff: false } : answer
      },
    }
  }

  draft(answers: Answer | Answer[], parts: Partial<RawTurn> = {}, asked = false) {
    return this.draftWith(this.answering(...[answers].flat()), parts, asked)
  }

  draftWith(drafter: Drafter, parts: Partial<RawTurn>, asked = false) {
    const raw = rawTurn({ turn: ++this.turns, ...parts })
    const turn = prepareTurn(raw, [])
    drafter.knownSecrets = [...drafter.knownSecrets, ...worthRemembering(secretsOfTurn({ ...raw, context: [] }))]
    saveTurn(this.desk, turn)
    return draftFromTurn(drafter, turn, asked ? {} : undefined)
  }

  addSkill(text: string, sessionId?: string): { name: string; path: string } {
    const root = sessionId === undefined ? this.home.userRoot : sessionRoot(this.desk, sessionId).path
    return { name: nameOf(text), path: writeFile(join(root, nameOf(text), 'SKILL.md'), text) }
  }

  async addPending(text: string): Promise<string> {
    const skills = [{ name: nameOf(text), text }]
    return (await fileCandidate(this.desk, { kind: 'new', origin: 'requested', reason: '', evidence: [], skills })).candidate.id
  }

  get pending() {
    return listPending(this.desk).map((candidate) => {
      const files = candidate.proposals.map((proposal) => candidateFile(this.desk, candidate, proposal))
      return { ...candidate, file: files[0]!, text: readFileSync(files[0]!, 'utf8') }
    })
  }

  async playTrial({ request, steps, answer, skills = [], loaded, pending = [], rejected = [], otherSession }: TrialTurn, reply: string) {
    const added = skills.map((text) => this.addSkill(text))
    if (otherSession) this.addSkill(otherSession, 'session-b')
    for (const text of pending) await this.addPending(text)
    for (const [text, reason] of rejected) await rejectCandidate(this.desk, await this.addPending(text), reason)
    return this.draft(reply, { request, steps, answer, loaded: added.filter(({ name }) => name === loaded) })
  }
}
