import { basename } from 'node:path'
import { t } from '../../core/base/messages.ts'
import type { Destination } from '../../core/library/changes/placement.ts'
import { rootOfSkill } from '../../core/library/skills/locate.ts'
import type { Root } from '../../core/library/skills/roots.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import type { Context } from '../commands/context.ts'
import { joinFacts } from '../dialogs/labels.ts'
import type { Model } from '../model/model.ts'
import type { Arrangement } from './arrangement.ts'
import { expandedIf, hintRow, icon, onClick, paged, type Row } from './row.ts'
import { skillRow } from './skill-rows.ts'

/** The skills of one group of the tree. */
export class ShelfList {
  readonly all: Skill[]
  private readonly context: Context
  private readonly arrangement: Arrangement

  /** A disabled skill stays in the group that it came from. */
  constructor(context: Context, arrangement: Arrangement, skills: Skill[], belongs: (root: Root) => boolean) {
    const { model } = context
    const disabled = model.disabled.filter(({ path }) => belongs(originOf(model, path)))
    this.all = skills.filter(({ root }) => belongs(root)).concat(disabled)
    this.context = context
    this.arrangement = arrangement
  }

  get shown(): Skill[] {
    return this.arrangement.filter(this.all)
  }

  describe(): string {
    const { all, arrangement } = this
    const broken = all.filter(({ error }) => error).length
    const count = arrangement.isFiltered ? t('{0} of {1}', this.shown.length, all.length) : String(all.length)
    return all.length ? joinFacts(count, broken > 0 && t('{0} broken', broken)) : ''
  }

  rows(parentId: string, destination: Destination): Row[] {
    return paged(parentId, this.arrangement.sort(this.shown), (skill) => skillRow(this.context, skill, destination))
  }
}

/** The root that a disabled skill goes back to. */
export function originOf(model: Model, path: string): Root {
  return rootOfSkill(model.desk, model.records.get(path)?.disabledFrom?.path ?? path)
}

export function userGroup(context: Context, arrangement: Arrangement): Row {
  const { model } = context
  const destination: Destination = { shelf: 'user' }
  const list = (): ShelfList =>
    new ShelfList(context, arrangement, model.library.skills, ({ shelf, source }) => shelf === 'user' && source !== 'custom')
  const hint = (): Row =>
    hintRow(
      'user',
      t('Accept a candidate, or write a skill.'),
      t('Every DSH session can use these skills. Click to write one.'),
      onClick('newSkill'),
    )
  return {
    id: 'user',
    destination,
    item: () => ({
      label: t('User'),
      description: list().describe(),
      iconPath: icon('account'),
      collapsibleState: expandedIf(true),
    }),
    children: () => {
      const skills = list()
      return skills.all.length ? skills.rows('user', destination) : [{ ...hint(), destination }]
    },
  }
}

export function projectGroup(context: Context, arrangement: Arrangement): Row {
  const { model } = context
  const projects = (): string[] => [...new Set(model.library.roots.flatMap(({ project }) => project ?? []))]
  const listOf = (wanted: string[]): ShelfList =>
    new ShelfList(context, arrangement, model.library.skills, ({ project }) => project !== undefined && wanted.includes(project))
  const rowsOf = (cwd: string): Row[] => {
    const [id, list, destination] = [`project/${cwd}`, listOf([cwd]), { shelf: 'project', cwd } as const]
    const explanation = t('Skills here are in the project’s .dsh/skills folder, and only sessions in this project use them.')
    return list.all.length
      ? list.rows(id, destination)
      : [{ ...hintRow(id, t('Accept for Project, or drag a skill in.'), explanation), destination }]
  }
  const projectRow = (cwd: string): Row => ({
    id: `project/${cwd}`,
    destination: { shelf: 'project', cwd },
    item: () => ({
      label: basename(cwd),
      description: listOf([cwd]).describe(),
      iconPath: icon('folder'),
      collapsibleState: expandedIf(true),
    }),
    tooltip: () => [basename(cwd), cwd],
    children: () => rowsOf(cwd),
  })
  return {
    id: 'project',
    get destination() {
      const [cwd, other] = projects()
      return cwd === undefined || other !== undefined ? undefined : ({ shelf: 'project', cwd } as const)
    },
    item: () => ({
      label: t('Project'),
      description: listOf(projects()).describe(),
      iconPath: icon('root-folder'),
      collapsibleState: expandedIf(true),
    }),
    children: () => {
      const [only, other] = projects()
      if (only !== undefined) return other === undefined ? rowsOf(only) : projects().map(projectRow)
      return [
        hintRow('project', t('Open a folder to see its skills.'), t('A project keeps its skills in .dsh/skills.'), {
          title: '',
          command: 'vscode.openFolder',
        }),
      ]
    },
  }
}
