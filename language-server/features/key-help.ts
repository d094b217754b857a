import { t } from '../../core/base/messages.ts'
import type { DshKey } from '../../core/text/front-matter/keys.ts'
import { type INPUT_KEYS, INPUT_TYPES } from '../../core/text/recipes/inputs.ts'
import { CATALOG_DESCRIPTION_CHARS } from '../../core/text/stock-catalog.ts'

export interface KeyHelp {
  help: string
  values?: readonly string[]
}

const BOOLEANS = ['true', 'false']

/** The keys that mean something under `parents`, such as `metadata.inputs`. */
export function keysUnder(parents: string): Record<string, KeyHelp> {
  if (parents === '') return topLevelKeys()
  if (parents === 'metadata')
    return { inputs: { help: t('Makes this skill a recipe: Use Skill asks for these values and puts them in the prompt.') } }
  return parents === 'metadata.inputs' ? inputKeys() : {}
}

function topLevelKeys(): Record<DshKey, KeyHelp> {
  return {
    name: { help: t('Required. Lowercase letters and digits, joined by single hyphens. A person runs the skill as `/name`.') },
    description: {
      help: t(
        'Required. What the skill does and when to use it. The model chooses a skill by the first {0} characters of this alone.',
        CATALOG_DESCRIPTION_CHARS,
      ),
    },
    whenToUse: {
      help: t(
        'A note on when the skill applies. DSH keeps it but never shows it to the model, so triggers belong in the description.',
      ),
    },
    'disable-model-invocation': {
      help: t('`true` keeps the skill out of the catalog, so that only a person can run it. The default is `false`.'),
      values: BOOLEANS,
    },
    'user-invocable': {
      help: t('`false` stops a person from running the skill as `/name`. The default is `true`.'),
      values: BOOLEANS,
    },
    metadata: { help: t('A map of your own data. DSH does not show it to the model.') },
  }
}

function inputKeys(): Record<(typeof INPUT_KEYS)[number], KeyHelp> {
  return {
    name: { help: t('Required. The name under which the value appears in the prompt.') },
    description: { help: t('What the form asks the person for.') },
    type: {
      help: t('`string`, `number` or `boolean`. Without it, the type of the default, or else `string`.'),
      values: INPUT_TYPES,
    },
    default: { help: t('The value that is used when the person gives none.') },
    required: { help: t('Whether the form insists on a value. The default is `false`.'), values: BOOLEANS },
  }
}
