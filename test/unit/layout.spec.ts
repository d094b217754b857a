import assert from 'node:assert/strict'
import { Linter } from 'eslint'
import { layout } from '../../eslint.layout.mjs'
import { projectPath } from '../support/project.ts'

function faults(file: string, code: string): string {
  const config = { files: ['**/*.ts'], plugins: { layout }, rules: { 'layout/layers': 'error', 'layout/no-folder-cycles': 'error' } }
  return new Linter({ cwd: projectPath() }).verify(code, config, projectPath(file)).map(({ message }) => message).join('\n')
}

describe('the linter’s rules for the layout', () => {
  const cases: [string, string, string, RegExp][] = [
    ['a front imports a feature’s entry file', 'cli/verbs/new.ts', "import '../../core/features/review/index.ts'", /^$/],
    ['a feature imports its own files', 'core/features/review/new.ts', "import './plan.ts'", /^$/],
    ['the plugin imports the CLI’s table', 'dsh-plugin/new.ts', "import '../cli/table.ts'", /^$/],
    ['a front reaches into a feature', 'cli/verbs/new.ts', "import '../../core/features/review/plan.ts'", /Import this from core\/features\/review\/index\.ts/],
    ['it does so lazily', 'extension/new.ts', "await import('../core/features/review/plan.ts')", /Import this from/],
    ['a feature reaches into another', 'core/features/learning/new.ts', "export * from '../review/plan.ts'", /Import this from/],
    ['an import goes up', 'core/text/new.ts', "import '../store/files.ts'", /higher layer/],
    ['a front imports another', 'extension/new.ts', "import '../cli/table.ts'", /another front/],
    ['a file of core is in no layer', 'core/utils/new.ts', "import '../base/limits.ts'", /five layers/],
    ['two features import each other', 'core/features/review/new.ts', "import '../learning/index.ts'", /review → core\/features\/learning → core\/features\/review/],
    ['a folder imports the files above it, which import it', 'cli/verbs/new.ts', "import '../table.ts'", /cli\/verbs → cli\/\* → cli\/verbs/],
  ]
  for (const [title, file, code, expected] of cases) it(`${expected.test('') ? 'passes' : 'fails'} where ${title}`, () => assert.match(faults(file, code), expected))
})
