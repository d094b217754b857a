import { t } from '../../base/messages.ts'
import { HOST_CODE_FILE } from '../../library/skills/skill-code.ts'
import { composeSkill } from '../../text/front-matter/edit-front-matter.ts'
import { EXAMPLE_TOOL } from '../tool-skills/index.ts'

export const TEMPLATE_KINDS = ['steps', 'recipe', 'tool'] as const
export type TemplateKind = (typeof TEMPLATE_KINDS)[number]

export interface SkillFromTemplate {
  name: string
  text: string
  resources: { path: string; content: string }[]
}

/** A skill that DSH loads as it is, with a body for the person to fill in. */
export function fromTemplate(kind: TemplateKind, name: string, description: string): SkillFromTemplate {
  const skill = (paragraphs: string[], metadata?: Record<string, unknown>): string =>
    composeSkill({ name, description, metadata }, [`# ${name}`, ...paragraphs].join('\n\n'))
  const steps = [
    `## ${t('Steps')}`,
    `1. ${t('Say what to do first.')}\n2. ${t('Say what to do next.')}`,
    `## ${t('Check')}`,
    t('Say how to tell that it worked.'),
  ]
  switch (kind) {
    case 'steps':
      return { name, text: skill(steps), resources: [] }
    case 'recipe': {
      const inputs = [
        { name: 'subject', description: t('What to work on'), type: 'string', required: true },
        { name: 'limit', description: t('The most items to report'), type: 'number', default: 10 },
      ]
      const usage = t('The prompt gives the inputs `subject` and `limit`. Ask for one that is missing.')
      return { name, text: skill([usage, ...steps], { inputs }), resources: [] }
    }
    case 'tool': {
      // The tool is named after the skill, because two tools with the same name cannot run together.
      const tool = name.replaceAll('-', '_').slice(0, 64)
      const usage = t('Call the tool `{0}`. Where it is absent, follow these steps by hand.', tool)
      const code = { path: HOST_CODE_FILE, content: EXAMPLE_TOOL.replace('count_words', tool) }
      return { name, text: skill([usage, ...steps]), resources: [code] }
    }
  }
}
