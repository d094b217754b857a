import { t } from '../../../base/messages.ts'
import type { Desk } from '../../../store/desk.ts'
import { type CatalogPreview, previewCatalog } from '../catalog/preview.ts'
import { describeMode, describeState } from './describe.ts'
import { type InjectionReport, reportInjection } from './report.ts'

const RULE = '═'.repeat(80)

/** Everything that a new session in `cwd` is sent about skills, with its cost. The text between the headings is exact. */
export async function previewModelView(
  desk: Desk,
  { cwd, prompt }: { cwd?: string | undefined; prompt?: string | undefined },
): Promise<string> {
  const [injection, catalog] = await Promise.all([reportInjection(desk, cwd ? [cwd] : []), previewCatalog(desk, { cwd, prompt })])
  return [
    summaryOf(injection, catalog, cwd),
    part(
      t('Injected skills: about {0} tokens', injection.tokens),
      [
        ...(injection.text ? [describeMode(injection.mode)] : []),
        ...injection.skills.map((skill) => `${skill.name} · ${describeState(skill)}${skill.reason && ` · ${skill.reason}`}`),
      ],
      injection.text,
    ),
    part(t('Catalog: about {0} tokens', catalog.tokens), [describeCatalog(catalog, prompt)], catalog.text),
    part(t('Skill tools: about {0} tokens', catalog.toolTokens), [], catalog.toolsText),
  ].join('\n\n')
}

function summaryOf(injection: InjectionReport, catalog: CatalogPreview, cwd: string | undefined): string {
  return [
    cwd ? t('What the model sees in a new DSH session in {0}', cwd) : t('What the model sees in a new DSH session'),
    '',
    t('Total: about {0} tokens a request.', injection.tokens + catalog.tokens + catalog.toolTokens),
    t('DSH’s own catalog of these {0} skills would take about {1} tokens.', catalog.skillCount, catalog.stockTokens),
  ].join('\n')
}

function describeCatalog({ kind }: CatalogPreview, prompt: string | undefined): string {
  if (kind === 'stock') return t('The options leave DSH’s own catalog in place.')
  if (kind === 'whole') return t('Every skill fits the budget, so the model sees them all.')
  if (kind === 'names') {
    return prompt
      ? t('The model sees every skill’s name, and the descriptions that fit the prompt: {0}', prompt)
      : t(
          'The model sees every skill’s name once, and each turn gets the descriptions that fit its prompt. These are an example.',
        )
  }
  return prompt
    ? t('The library is past the budget, so the model sees the best matches for the prompt: {0}', prompt)
    : t('The library is past the budget, so each turn gets the best matches for its prompt. These are an example.')
}

function part(title: string, notes: string[], text: string): string {
  return [RULE, title, ...notes.map((note) => `  ${note}`), RULE, text || t('Nothing is sent.')].join('\n')
}
