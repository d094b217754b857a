import { escapeTags } from '../../../text/stock-catalog.ts'

/** Where a skill's other files are, as DSH's registry describes it. */
export type ResourceBase =
  { kind: 'directory'; path: string } | { kind: 'url'; url: string } | { kind: 'opaque'; description: string }

export interface SkillContent {
  name: string
  body: string
  resourceBase?: ResourceBase | undefined
}

function resourcesLine(base: ResourceBase | undefined): string {
  switch (base?.kind) {
    case 'directory':
      return `Base directory for this skill: ${escapeTags(base.path)}\nIts relative paths start there.`
    case 'url':
      return `Base URL for this skill: ${escapeTags(base.url)}\nIts relative links start there.`
    case 'opaque':
      return `Resources for this skill: ${escapeTags(base.description)}`
    case undefined:
      return 'This skill names no place for its resources.'
  }
}

/** A skill as the model gets it: the body byte for byte, in the tags that DSH uses for `/name`. */
export function skillContent({ name, body, resourceBase }: SkillContent): string {
  return [
    `<skill_content name="${name}">`,
    '<skill_resources>',
    resourcesLine(resourceBase),
    '</skill_resources>',
    '',
    '<skill_instructions>',
    body,
    '</skill_instructions>',
    '</skill_content>',
  ].join('\n')
}
