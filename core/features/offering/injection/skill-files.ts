import { dirname } from 'node:path'
import { hashOf } from '../../../base/hash.ts'
import { MAX_SKILL_BYTES } from '../../../base/limits.ts'
import { t } from '../../../base/messages.ts'
import { rootOfSkill } from '../../../library/skills/locate.ts'
import type { Root } from '../../../library/skills/roots.ts'
import { findSkill, type RootFault, scanLibrary } from '../../../library/skills/scan.ts'
import { readSkillFile, type Skill, skillAt } from '../../../library/skills/skill.ts'
import { readBlob } from '../../../store/blobs.ts'
import type { Desk } from '../../../store/desk.ts'
import { folderStamp } from '../../../store/files.ts'
import { parseSkill } from '../../../text/front-matter/skill-file.ts'
import { skillContent } from '../catalog/skill-content.ts'
import type { Lookup } from './resolved.ts'

export interface NameLookup {
  skill: Skill | undefined
  /** If a root could not be read, a skill that was not found may still exist. */
  fault: RootFault | undefined
}

/** Reads selected skills from disk. While nothing changes, an answer costs a few stats, whatever the library's size. */
export class SkillFiles {
  private readonly desk: Desk
  private readonly answers = new Map<string, { stamp: string; answer: unknown }>()

  constructor(desk: Desk) {
    this.desk = desk
  }

  /** Reads the current file. Returns `undefined` if there is none. */
  readLive(name: string, path: string): Lookup | undefined {
    const skill = skillAt(path, rootOfSkill(this.desk, path))
    return skill && this.remember(`live ${name}`, `${path} ${skill.stamp}`, () => loadContent(name, path, readSkillFile(path)))
  }

  /** Returns the approved text, even if the file has changed or is gone. */
  readApproved(name: string, path: string, approved: string): Lookup {
    const lookup = this.remember(`approved ${name}`, `${path} ${approved}`, () =>
      loadContent(name, path, readBlob(this.desk, approved)),
    )
    return this.hashOfFile(name, path) === approved
      ? lookup
      : { ...lookup, cause: lookup.content === undefined ? lookup.cause : 'changed' }
  }

  /** Scans whole roots. The result is cached until an entry is added to or removed from one of them. */
  search(name: string, roots: Root[]): Promise<NameLookup> {
    const stamp = roots.map(({ path }) => folderStamp(path)).join()
    return this.remember(`search ${name} ${roots[0]?.path}`, stamp, async () => {
      const library = await this.remember(`scan ${roots[0]?.path}`, stamp, () => scanLibrary(roots))
      return { skill: findSkill(library, name), fault: library.faults[0] }
    })
  }

  forget(): void {
    this.answers.clear()
  }

  private hashOfFile(name: string, path: string): string | undefined {
    try {
      const skill = skillAt(path, rootOfSkill(this.desk, path))
      if (!skill || skill.bytes > MAX_SKILL_BYTES) return undefined
      return this.remember(`hash ${name}`, `${path} ${skill.stamp}`, () => hashOf(readSkillFile(path)))
    } catch {
      return undefined // An unreadable file is not the approved text either.
    }
  }

  private remember<T>(question: string, stamp: string, find: () => T): T {
    const known = this.answers.get(question)
    if (known?.stamp === stamp) return known.answer as T
    const answer = find()
    this.answers.set(question, { stamp, answer })
    return answer
  }
}

/** The text for the model, from the bytes of the skill at `path`. */
export function loadContent(name: string, path: string, bytes: Uint8Array): Lookup {
  const parsed = parseSkill(bytes)
  if (!parsed.loads) return { cause: 'broken', detail: parsed.error.message }
  if (parsed.fields.name !== name) return { cause: 'broken', detail: t('Its file now has the name {0}.', parsed.fields.name) }
  return {
    cause: 'current',
    content: skillContent({ name, body: parsed.body, resourceBase: { kind: 'directory', path: dirname(path) } }),
  }
}
