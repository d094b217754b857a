import assert from 'node:assert/strict'
import { readFileSync, rmSync } from 'node:fs'
import fc from 'fast-check'
import { draftEvolution } from '../../core/features/learning/evolve.ts'
import { BadReply, readReply } from '../../core/features/learning/reply.ts'
import { reviseCandidate } from '../../core/features/learning/revise.ts'
import { parseSkill } from '../../core/text/front-matter/skill-file.ts'
import { requireSkill } from '../../core/library/skills/skill.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { listPending, candidateFile } from '../../core/library/candidate.ts'
import { EXAMPLE_TOOL } from '../../core/features/tool-skills/drafted-tool.ts'
import { readAnswer } from '../../dsh-plugin/picker/answer.ts'
import { snapshot } from '../support/desk.ts'
import { skillText } from '../support/home.ts'
import { DraftingDesk } from '../unit/drafting/desk.ts'
import { fuzz } from './fuzz.ts'
import { mutated } from './mutations.ts'

const SECRET = 'Zq8mVx2kRw7tLp4n'
const KNOWN = skillText('known', { body: 'First step.\nSecond step.' })
const FRESH = skillText('fresh', { description: 'Feed the axolotl.', body: `Run:\n\`\`\`sh\nfeed ${SECRET}\n\`\`\`` })
const REPLIES = [
  FRESH,
  `REASON: It needs ${SECRET}.\n${KNOWN}Third step.\n`,
  `<think>Hm.</think>Here it is:\n\`\`\`markdown\n${FRESH}\`\`\`\nDone.`,
  `DERIVED-FROM: known\nREASON: Another purpose.\n${FRESH}`,
  'REASON: Better.\nEDIT: known\n<<<<<<< FIND\nSecond step.\n=======\nOther step.\n>>>>>>> END',
  `=== SKILL.md ===\n${FRESH}=== SKILL.md ===\n${skillText('second')}`,
  `${FRESH}=== plugin.js ===\n\`\`\`js\n${EXAMPLE_TOOL}\`\`\``,
  'SKIP: nothing to keep',
  'SAME: waiting\nREASON: The same task.',
  'PROMOTE: elsewhere\nCONFIDENCE: 0.9\nREASON: The same task.',
]
const PIECES = [
  ...' \t\n\r:#-*`"\'[]{}&!|>\\\0：周😀\ufeff\u2028', '---', '\n---\n', '```', '\n```\n', '~~~', '<think>', '</think>', 'SKIP', 'SKIP: ', 'REASON: ', 'EDIT: known\n', 'SAME: ',
  '\n=======\n', '<<<<<<< FIND\n', '>>>>>>> END\n', '=== SKILL.md ===\n', '=== plugin.js ===\n', 'name: ', '../x', 'con', 'known', '__proto__', '[REDACTED]', '[REDACTED-3f9a-1]',
  '$&', 'x'.repeat(300), 'password: hunter2-Xy9', '&a ', '*a', '!!js/function ',
]
const replies = mutated(REPLIES, PIECES)

/** Answers whether the reply was used. */
async function isUsed(work: Promise<unknown>): Promise<boolean> {
  return work.then(() => true, (error) => {
    if (error instanceof BadReply || error instanceof Refusal) return false
    throw error
  })
}

describe('a model’s reply', () => {
  fuzz('is a verdict, skills that load, or sent back with a reason', {
    inputs: fc.tuple(replies, fc.boolean()),
    runs: 2000,
    holds: ([text, several]) => isUsed(readReply(text, { several, editable: new Map([['known', KNOWN]]) }).then((reply) => {
      for (const skill of reply.type === 'written' ? reply.skills : []) assert.ok(parseSkill(skill.text).loads && skill.body, skill.text)
    })),
  })

  const JOBS: Record<string, (desk: DraftingDesk, drafter: ReturnType<DraftingDesk['answering']>, paths: string[], id: string) => Promise<unknown>> = {
    draft: (desk, drafter) => desk.draftWith(drafter, { loaded: [{ name: 'known' }] }),
    revise: (_desk, drafter, _paths, id) => reviseCandidate(drafter, id, 'Improve it.'),
    merge: ({ desk }, drafter, paths) => draftEvolution(drafter, { kind: 'merge', skills: paths.map((path) => requireSkill(desk, path)) }),
    split: ({ desk }, drafter, [path]) => draftEvolution(drafter, { kind: 'split', skills: [requireSkill(desk, path!)] }),
  }
  fuzz('files only candidates that load, stores no secret and changes no root', {
    inputs: fc.tuple(fc.constantFrom(...Object.keys(JOBS)), replies, replies),
    runs: 60,
    async holds([job, ...answers]) {
      const desk = new DraftingDesk()
      const paths = [KNOWN, skillText('other')].map((text) => desk.addSkill(text).path)
      const roots = snapshot(desk.home.userRoot)
      const drafter = { ...desk.answering(...answers, ...answers), knownSecrets: [SECRET] }
      const used = await isUsed(JOBS[job]!(desk, drafter, paths, await desk.addPending(skillText('waiting'))))
      for (const candidate of listPending(desk.desk)) {
        for (const proposal of candidate.proposals) assert.ok(parseSkill(readFileSync(candidateFile(desk.desk, candidate, proposal))).loads)
      }
      assert.deepEqual(Object.entries(snapshot(desk.home.stateDir)).filter((file) => file.join().toLowerCase().includes(SECRET.toLowerCase())), [])
      assert.deepEqual(snapshot(desk.home.userRoot), roots)
      rmSync(desk.home.dir, { recursive: true })
      return used
    },
  })

  const offered = new Map(['a', 'b', 'c', 'd', 'private'].map((name, at) => [`s${at + 1}`, { skill: { name }, isLoadable: name !== 'private' }]))
  const claim = fc.record({ id: fc.oneof(fc.constantFrom(...offered.keys(), 's1', 's2', '__proto__'), fc.constantFrom('s1', 's3', 1)), reason: fc.oneof(fc.constant('It fits.'), fc.jsonValue()) })
  fuzz('picks at most three offered skills, each with a reason, or is refused', {
    inputs: fc.oneof(
      fc.record({ load: fc.array(claim, { maxLength: 4 }), promote: fc.array(claim) }, { requiredKeys: [] }).map((answer) => JSON.stringify(answer)),
      mutated(['Sure:\n```json\n{"load": [{"id": "s1", "reason": "It fits."}],\n"promote": [{"id": "s5", "reason": "Too.", "confidence": 0.9}]}\n```'], PIECES),
    ),
    runs: 2000,
    holds: (text) => isUsed(Promise.resolve().then(() => {
      const { picks, claims } = readAnswer(text, offered)
      assert.ok(picks.length <= 3 && claims.length <= 3 && new Set(picks.map(({ skill }) => skill)).size === picks.length)
      for (const { skill, reason } of picks) assert.ok(skill.name !== 'private' && reason.trim())
    })),
  })
})
