// Finds the other skills that a tested skill counts on. Without them its runs would fail for a reason that real use does not have.
import { textOf } from '../../../library/skills/file-lists.ts'
import type { Skill } from '../../../library/skills/skill.ts'
import { isAmongCases } from '../../../library/skills/version-key.ts'
import type { Desk } from '../../../store/desk.ts'
import { findSlashNames } from '../../../text/slash-names.ts'
import { readWholeSkill, type WholeSkill } from '../subject/subject.ts'

const IN_PATH = /(?:\.\.|skills)[\\/](?=([\w-]+))/g
const IN_WORDS = /`([\w-]+)`|(?<![\w-])([\w-]+)(?=[*"”'\]]*\s*(?:skill\b|技能))|(?:\bskill|技能):?\s*[*"“'[]*([\w-]+)/gi

/** The skills that are `named`, those that `tested` name or reach by a path, and those that any of these reach by a path. */
export function findCompanions(desk: Desk, tested: WholeSkill[], others: Skill[], named: string[]): WholeSkill[] {
  const unused = new Map(others.map((skill) => [skill.name, skill]))
  const companions: WholeSkill[] = []
  const take = (names: string[]): void => {
    for (const name of names) {
      const skill = unused.get(name.toLowerCase())
      if (skill && unused.delete(skill.name)) companions.push(readWholeSkill(skill))
    }
  }
  take(named)
  for (const skill of tested) take([...namesInWords(skill.text), ...namesInPaths(desk, skill)])
  // The list grows as it is read.
  for (const skill of companions) take(namesInPaths(desk, skill))
  return companions
}

function namesInWords(text: string): string[] {
  const written = [...text.matchAll(IN_WORDS)].map(([, ...groups]) => groups.find(Boolean)!)
  return [...written, ...findSlashNames(text).map(({ name }) => name)]
}

function namesInPaths(desk: Desk, { text, files }: WholeSkill): string[] {
  const texts = [text, ...[...files].flatMap(([path, file]) => (isAmongCases(path) ? [] : (textOf(desk, file) ?? [])))]
  return texts.flatMap((each) => [...each.matchAll(IN_PATH)].map(([, name]) => name!))
}
