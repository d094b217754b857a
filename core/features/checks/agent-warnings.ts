// Warns of what a skill leaves to another agent, and DSH does not do.
import { t } from '../../base/messages.ts'
import { readSmallText } from '../../library/references/disk.ts'
import {
  type AgentPath,
  type AgentSyntax,
  asRunnable,
  BASE_DIRECTORY,
  CODEX_SETTINGS_FILE,
  findAgentPaths,
  findAgentSyntax,
  hasHooks,
  manualOnlySetting,
  providedIn,
  teachesOtherAgent,
} from '../../library/references/other-agents.ts'
import type { ResourceContext } from '../../library/references/references.ts'
import { addEntry } from '../../text/front-matter/entry-edits.ts'
import { excerpt, finding, type Finding, replacing } from '../../text/front-matter/finding.ts'
import type { YamlBlock } from '../../text/front-matter/yaml-block.ts'
import type { Markdown } from '../../text/markdown.ts'
import { spanAt } from '../../text/text-edits.ts'
import { findingsAt } from './repeats.ts'

/** `names` are those that the skill's own folder may have in another agent. */
export function agentTextWarnings(markdown: Markdown, description: unknown, names: string[], around: ResourceContext): Finding[] {
  const { text, start } = markdown
  const [paths, syntax] = [findAgentPaths(text, start), findAgentSyntax(markdown)]
  if (paths.length + syntax.length === 0) return []
  const hasExamples = teachesOtherAgent(description, text)
  const isProvided = providedIn(text)
  return [
    ...findingsAt(paths, (path) => {
      if (path.base === 'skills') return folderWarning(path, names, around)
      return isProvided(path.prefix) ? undefined : variableWarning(path, around, hasExamples)
    }),
    ...(hasExamples ? [] : findingsAt(syntax, (each) => syntaxWarning(text, each))),
  ]
}

function variableWarning(
  found: AgentPath,
  { disk, resourceFolders }: ResourceContext,
  hasExamples: boolean,
): Finding | undefined {
  const { start, end, base, prefix, path } = found
  // A model takes `{baseDir}` for the base directory that DSH names. A shell makes nothing of an unset variable.
  if (!prefix.includes('$')) return undefined
  // From a plugin's top, the path to one of the skill's files starts with the skill's folder.
  const own = [path, path.replace(/^skills\/[^/]+\//, '')].find((each) => each !== '' && disk.resolve(resourceFolders, each))
  if (hasExamples && own === undefined) return undefined
  const name = prefix.replace(/["{}]/g, '')
  const relative = base === 'skill' ? path : own
  if (relative === undefined) {
    const message = t(
      'DSH does not set {0}, so this path leads nowhere. Copy what it names into the skill, or import the skill from its plugin.',
      name,
    )
    return finding('agent.variable', found, message, { cause: base })
  }
  const edits = [{ start, end, text: asRunnable(relative) || BASE_DIRECTORY + (end > start + prefix.length ? '/' : '') }]
  const message = t('DSH does not set {0}. Give paths from the skill’s folder, which DSH tells the model.', name)
  return finding('agent.variable', found, message, {
    cause: base,
    choices: [{ title: t('Start paths in the skill’s folder'), edits }],
  })
}

function folderWarning(found: AgentPath, names: string[], { disk, resourceFolders }: ResourceContext): Finding | undefined {
  const { prefix, path } = found
  const [folder = '', ...rest] = path.split('/')
  const own = rest.join('/')
  if (!names.includes(folder) || own === '' || own === 'SKILL.md' || !disk.resolve(resourceFolders, own)) return undefined
  const isReallyThere = resourceFolders.some((each) =>
    each.replaceAll('\\', '/').endsWith(`/${prefix.replace(/^[^.][^/]*\/|^\.\//, '')}/${folder}`),
  )
  if (isReallyThere) return undefined
  const message = t(
    'This skill is not in {0}, so the agent will not find its file there. Give the path from the skill’s folder.',
    excerpt(prefix),
  )
  return finding('agent.folder', found, message, {
    cause: 'folder',
    choices: [replacing(t('Start paths in the skill’s folder'), found, asRunnable(own))],
  })
}

function syntaxWarning(text: string, found: AgentSyntax): Finding {
  const { kind, start, end, translation } = found
  if (kind === 'command') {
    const message = t(
      'DSH does not run a command when it loads a skill, so the model gets no output here. Tell the model to run it.',
    )
    return finding('agent.command', found, message, {
      cause: 'command',
      choices: [replacing(t('Ask the model to run it'), found, translation!)],
    })
  }
  const name = text.slice(start, end).replace(/[{}]|\[\d\]/g, '')
  const choices = translation === undefined ? undefined : [replacing(t('Describe {0} in words', name), found, translation)]
  return finding(
    'agent.variable',
    found,
    t('DSH does not fill in {0}, so the model gets it as it is written. Say in words what is meant.', name),
    { cause: name, choices },
  )
}

export function agentKeyWarnings(
  yaml: YamlBlock,
  data: Record<string, unknown>,
  { disk, resourceFolders }: ResourceContext,
): Finding[] {
  const findings: Finding[] = []
  const settingsFile = disk.resolve(resourceFolders, CODEX_SETTINGS_FILE)
  const setting = manualOnlySetting(data, settingsFile && readSmallText(settingsFile.path))
  if (setting) {
    const message = t(
      'DSH does not read "{0}", so the model may load this skill unasked. Add "disable-model-invocation: true".',
      setting,
    )
    const choices = [{ title: t('Let only me start it'), edits: [addEntry(yaml, 'disable-model-invocation', 'true', 'last')] }]
    const place = yaml.entry(setting.split(':')[0]!) ?? yaml.entry('name')
    findings.push(finding('agent.manual-only', place?.key ?? spanAt(0), message, { choices }))
  }
  const hooks = hasHooks(data) ? yaml.entry('hooks') : undefined
  if (hooks)
    findings.push(
      finding('agent.hooks', hooks.key, t('DSH does not run a skill’s hooks. Put what they must do into the skill’s steps.')),
    )
  return findings
}
