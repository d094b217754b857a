import type { Offer, OfferedSkill } from '../../core/features/offering/index.ts'
import { type LibraryIndex, withExperience } from '../../core/library/search/experience.ts'
import { indexLibrary } from '../../core/library/search/library-index.ts'
import type { SkillIndex } from '../../core/text/ranking/skill-index.ts'
import type { Runtime } from '../runtime/runtime.ts'

/** How many different offers, such as those of different projects, are kept with their index. */
const KEPT_VIEWS = 4
const COMPARED = ['name', 'origin', 'path', 'stamp', 'description', 'whenToUse', 'body'] as const

export interface SkillsView extends Offer {
  index: () => Promise<LibraryIndex<OfferedSkill>>
}

/** Sessions that are offered the same skills share one view and its index, so that memory does not grow with their number. */
export class SharedViews {
  private readonly runtime: Runtime
  /** The most recently used first. */
  private views: SkillsView[] = []

  constructor(runtime: Runtime) {
    this.runtime = runtime
  }

  of(offer: Offer): SkillsView {
    const view = this.views.find((each) => isSameOffer(each, offer)) ?? this.viewOf(offer)
    this.views = [view, ...this.views.filter((each) => each !== view)].slice(0, KEPT_VIEWS)
    return view
  }

  /** Call when the options have changed. */
  forget(): void {
    this.views = []
  }

  private viewOf(offer: Offer): SkillsView {
    const { runtime } = this
    let ofOwnWords: Promise<SkillIndex<OfferedSkill>> | undefined
    const index = async (): Promise<LibraryIndex<OfferedSkill>> => {
      const plain = await (ofOwnWords ??= indexLibrary(runtime.desk, offer.skills, runtime.options))
      return (await runtime.guardAsync('reading what search has learned', () => withExperience(runtime.desk, plain))) ?? plain
    }
    return { ...offer, index }
  }
}

function isSameOffer(a: Offer, b: Offer): boolean {
  return (
    a.skills.length === b.skills.length &&
    [...a.userOnly].join() === [...b.userOnly].join() &&
    a.skills.every((skill, at) => COMPARED.every((field) => skill[field] === b.skills[at]?.[field]))
  )
}
