import { firstLine, goneWarnings, hiddenWarning, readFormerNames, withoutIgnored } from '../../core/features/checks/index.ts'
import { winnerAmong } from '../../core/library/skills/namesakes.ts'
import { isSameRealPath } from '../../core/store/paths.ts'
import { finding, type Finding } from '../../core/text/front-matter/finding.ts'
import { diagnosticOf } from '../lsp/convert.ts'
import type { OpenSkill } from '../workspace/open-skill.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { LibraryCheck } from './check-library.ts'

export function serveDiagnostics(workspace: Workspace): void {
  const libraryCheck = new LibraryCheck(workspace)
  const waiting = new Set<OpenSkill>()

  function publish(skill: OpenSkill): void {
    const { document } = skill
    if (!waiting.delete(skill)) return
    try {
      const diagnostics = workspace.skillIn(document)
        ? findingsOf(workspace, skill).map((each) => diagnosticOf(document, each))
        : []
      void workspace.connection.sendDiagnostics({ uri: document.uri, version: document.version, diagnostics })
    } catch (error) {
      workspace.logError(error)
    }
  }

  // No delay, but a burst of changes is checked once.
  workspace.on('stale', (skill) => {
    waiting.add(skill)
    setImmediate(publish, skill)
  })
  workspace.on('closed', (skill) => {
    waiting.delete(skill)
    if (!libraryCheck.takeOver(skill.location?.path))
      void workspace.connection.sendDiagnostics({ uri: skill.document.uri, diagnostics: [] })
  })
}

export function findingsOf(workspace: Workspace, skill: OpenSkill): Finding[] {
  const { savedFault, checked } = skill
  const findings = [...(savedFault ? [savedFault] : []), ...checked.findings, ...fromTheLibrary(workspace, skill)]
  return withoutIgnored(findings, workspace.settings.ignored)
}

function fromTheLibrary(workspace: Workspace, skill: OpenSkill): Finding[] {
  const { location: place, checked } = skill
  if (!place?.root) return []
  const roots = workspace.rootsOf(skill)
  const indexes = roots.map((root) => workspace.indexOf(root))
  const findings = indexes
    .flatMap(({ faults }) => faults)
    .map(({ message }) => finding('root.unreadable', firstLine(checked.text), message))
  if (checked.errors.length > 0) return findings
  const exists = (name: string): boolean => indexes.some(({ isReady, byName }) => !isReady || byName.has(name))
  findings.push(...goneWarnings(checked.text, readFormerNames(workspace.settings.desk), exists))
  const namesakes = indexes.flatMap(({ byName }) => byName.get(checked.name!) ?? [])
  const winner = winnerAmong([{ path: place.path, root: place.root }, ...namesakes], roots)
  return winner && !isSameRealPath(place.path, winner.path) ? [...findings, hiddenWarning(checked, winner.path)] : findings
}
