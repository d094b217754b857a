import { dirname, resolve } from 'node:path'
import { type Location, type Position } from 'vscode-languageserver'
import { TextDocument } from 'vscode-languageserver-textdocument'
import { skillFolderAbove } from '../../core/features/checks/index.ts'
import { findMentioning } from '../../core/library/changes/mentions.ts'
import { Disk, readSmallText } from '../../core/library/references/disk.ts'
import { markdownFilesIn } from '../../core/library/references/move-resource.ts'
import { findResolved } from '../../core/library/references/references.ts'
import { rootEntryOf } from '../../core/library/skills/links.ts'
import { rootOfSkill, skillFileIn } from '../../core/library/skills/locate.ts'
import { type Skill, skillAt } from '../../core/library/skills/skill.ts'
import { isInside } from '../../core/store/paths.ts'
import { nameEntryAt } from '../../core/text/front-matter/edit-front-matter.ts'
import { Markdown } from '../../core/text/markdown.ts'
import { findSlashNames } from '../../core/text/slash-names.ts'
import { type Span, spanAt, touches } from '../../core/text/text-edits.ts'
import { rangeOf, uriOf } from '../lsp/convert.ts'
import { OpenSkill } from '../workspace/open-skill.ts'
import { Workspace } from '../workspace/workspace.ts'
import { referenceAt } from './links.ts'
import { findSkillMentions } from './skill-mentions.ts'

/** Find All References: the places where skills name a skill, or one of a skill's files. */
export function serveReferences(workspace: Workspace): void {
  workspace.connection.onReferences(async ({ textDocument, position }): Promise<Location[] | undefined> => {
    const skill = workspace.skillIn(textDocument)
    const wanted = skill && (await subjectAt(workspace, skill, position))
    if (!wanted) return undefined
    const { desk, cwds } = workspace.settings
    const skills = [wanted.owner, ...(await findMentioning(desk, wanted.owner, cwds))]
    return skills.flatMap(({ path, folder }) =>
      (folder === undefined ? [path] : markdownFilesIn(folder)).flatMap((file) => {
        const document = workspace.documentAt(file) ?? TextDocument.create(uriOf(file), 'markdown', 0, readSmallText(file) ?? '')
        const spans = spansIn(document.getText(), [dirname(file), dirname(path)], wanted, path === wanted.owner.path)
        return spans.map((span) => ({ uri: document.uri, range: rangeOf(document, span) }))
      }),
    )
  })
}

interface Wanted {
  owner: Skill
  /** Absent if the skill itself is wanted. */
  file?: string
}

async function subjectAt(workspace: Workspace, skill: OpenSkill, position: Position): Promise<Wanted | undefined> {
  const skillWith = (path: string): Skill | undefined => skillAt(path, rootOfSkill(workspace.settings.desk, path))
  const own = skill.location && skillWith(skill.location.path)
  const file = referenceAt(skill, position)?.target?.path
  if (file !== undefined) {
    const folder = skillFolderAbove(file)
    const owner = folder === undefined ? own : skillWith(skillFileIn(folder))
    return owner && { owner, file }
  }
  const offset = skill.document.offsetAt(position)
  const mention = (await findSkillMentions(workspace, skill)).find((each) => touches(each, spanAt(offset)))
  const owner = mention?.skill ?? (nameEntryAt(skill.checked, offset) && own)
  return owner && { owner }
}

/** A path from another skill into a skill's folder refers to that skill too. */
function spansIn(text: string, resourceFolders: string[], { owner, file }: Wanted, isOwnText: boolean): Span[] {
  const wantedPath = file ?? (isOwnText ? undefined : rootEntryOf(owner.path))
  const paths = findResolved(new Markdown(text), { disk: new Disk(), resourceFolders }).filter(
    ({ target }) => target && wantedPath !== undefined && isInside(wantedPath, resolve(target.path)),
  )
  const names = file === undefined ? findSlashNames(text).filter(({ name }) => name === owner.name) : []
  return [...paths, ...names].sort((a, b) => a.start - b.start)
}
