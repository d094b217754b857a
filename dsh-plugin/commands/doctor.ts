import { describeReport, diagnose } from '../../core/doctor/diagnose.ts'
import type { Invocation, Output } from './command.ts'

export async function doctor({ desk, cwd, switches }: Invocation): Promise<Output> {
  const sections = await diagnose(desk, [cwd], { fix: switches.has('fix') })
  const failed = sections.some(({ verdicts }) => verdicts.some(({ level }) => level === 'error'))
  return { text: describeReport(sections), data: sections, failed }
}
