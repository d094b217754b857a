import { isRecord } from '../../../base/is-record.ts'
import { GROUP_ID, ROW_ID } from './names.ts'

/** The fields of a DSH loader entry that this file uses. */
export interface LoaderEntry {
  options: { id: string; config?: unknown }
  disabled: boolean
  evaluate(expression: string): unknown
}

/** Evaluates `!!js` values, because the loader does so only in the rows that it starts. */
function evaluated(group: LoaderEntry, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => evaluated(group, item))
  if (!isRecord(value)) return value
  if (typeof value.__jsExpr === 'string') return group.evaluate(value.__jsExpr)
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, evaluated(group, item)]))
}

/**
 * The row as the user configured it. If a profile has the package and the home is also connected, only the profile's row starts,
 * but the home's patches apply to Connect's idle row. Options from those patches still count, and override the profile's.
 */
export function effectiveRow(config: unknown, entries: Iterable<LoaderEntry>): { disabled: boolean; config: unknown } {
  const group = [...entries].find(({ options }) => options.id === GROUP_ID)
  const rows: unknown[] = group?.disabled && Array.isArray(group.options.config) ? group.options.config : []
  const idle =
    group &&
    evaluated(
      group,
      rows.find((row) => isRecord(row) && row.id === ROW_ID),
    )
  if (!isRecord(idle)) return { disabled: false, config }
  const merged = isRecord(config) && isRecord(idle.config) ? { ...config, ...idle.config } : (idle.config ?? config)
  return { disabled: Boolean(idle.disabled), config: merged }
}
