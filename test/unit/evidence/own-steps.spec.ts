import assert from 'node:assert/strict'
import { NamedSteps } from '../../../core/features/evidence/outcomes/named-steps.ts'
import { judgeOwnSteps } from '../../../core/features/evidence/outcomes/own-steps.ts'
import { readUsedVersion } from '../../../core/features/evidence/outcomes/used-version.ts'
import { createDesk } from '../../support/desk.ts'
import { writeSkill } from '../../support/home.ts'

const ran = (command: string, code = 0, output = '') =>
  ({ tool: 'bash', arguments: { command }, result: code ? `${output}\n[exit code: ${code}]` : output, failed: false, inCode: false })
const missed = (path: string) => ({ tool: 'read', arguments: { file_path: path }, result: `Error: cannot read "${path}": not found`, failed: true, inCode: false })

describe('whether a skill’s own step failed', () => {
  const cases: [title: string, body: string, steps: object[], failed: string | undefined][] = [
    ['its command fails', 'Run `make deploy`.', [ran('make deploy', 2)], 'make deploy'],
    ['the agent gets round an outdated flag', 'Run `APP=dev bin/seed --reset`.', [ran('APP=dev ./bin/seed --reset', 1), ran('APP=dev bin/seed --fresh')], 'bin/seed --reset'],
    ['it is in a code block, with a placeholder', '```sh\n$ bin/ship --to <cluster> \\\n  --wait\n```', [ran('cd app && bin/ship --to eu-1 --wait 2>&1', 1)], 'bin/ship --to … --wait'],
    ['it is written without backticks', 'First run npm run publish-docs, then look.', [ran('npm run publish-docs', 1)], 'npm run publish-docs'],
    ['its script runs by its full path', 'Run `python scripts/fill.py <file>`.', [ran('python3 /a/skills/x/scripts/fill.py form.pdf', 1)], 'python scripts/fill.py …'],
    ['its script is missing, and a pipe hides the exit code', 'Run `node scripts/check.js`.', [ran('node /a/x/scripts/check.js 2>&1 | tail', 0, "Error: Cannot find module '/a/x/scripts/check.js'")], 'scripts/check.js'],
    ['its reference is missing', 'See [the list](references/hosts.md).', [missed('/a/x/references/hosts.md')], 'references/hosts.md'],
    ['its program is missing in a chain', 'Run `terraform plan`.', [ran('git pull && terraform plan', 127, 'bash: terraform: command not found')], 'terraform plan'],
    ['it is in Chinese prose, with CRLF', '先运行 `bin/导入 --gbk`。\r\n再核对。\r\n', [ran('bin/导入 --gbk', 1)], 'bin/导入 --gbk'],
    ['its script is shown with example arguments', 'Run `python3 scripts/fill.py input.pdf --out FILE`.', [ran('python3 scripts/fill.py form.pdf --out a', 1)], 'python3 scripts/fill.py input.pdf --out FILE'],
    ['a retry hides the failure, or only asks for help', 'Run `bin/plan --all`.', [ran('timeout 60 bin/plan --all', 2), ran('bin/plan --all 2>&1 | tail -5'), ran('bin/plan --all --help')], 'bin/plan --all'],
    ['its program is missing, and a later command hides the exit code', 'Run `nonesuch plan`.', [ran('nonesuch plan; echo "exit=$?"', 0, 'bash: nonesuch: command not found')], 'nonesuch plan'],
    ['its check cannot run at all', 'Run `npm run lint`.', [ran('npm run lint', 1, 'npm error Missing script: "lint"')], 'npm run lint'],
    ['its task is gone, and a pipe hides the exit code', 'Run `npm run release`.', [ran('npm run release 2>&1 | tail -20', 0, 'npm error Missing script: "release"')], 'npm run release'],
    ['its option is gone, and a later command hides the exit code', 'Run `bin/seed --reset`.', [ran('bin/seed --reset; echo "exit: $?"', 0, "seed: unknown option '--reset'\nexit: 2")], 'bin/seed --reset'],
    ['its tests have no target', 'Run `make test`.', [ran('make test', 2, "make: *** No rule to make target 'test'.  Stop.")], 'make test'],
    ['the option that is unknown behind a pipe is the agent’s', 'Run `bin/seed`.', [ran('bin/seed --fast | tail', 0, "unknown option '--fast'")], undefined],
    ['its checks report faults with other codes', 'Run `make test`, `tsc --noEmit`, `mocha` and `cargo test`.', [ran('make test', 2), ran('tsc --noEmit', 2), ran('mocha', 3), ran('cargo test', 101)], undefined],
    ['its test script cannot be parsed', 'Run `sh scripts/test.sh`.', [ran('sh scripts/test.sh', 2, 'scripts/test.sh: 3: Syntax error: "fi" unexpected')], 'sh scripts/test.sh'],
    ['its check has an option that is gone', 'Run `pytest --fast`.', [ran('pytest --fast', 4, 'pytest: error: unrecognized arguments: --fast')], 'pytest --fast'],
    ['tests fail under other names, or beside a title that speaks of errors', 'Run `make check`, `node --test` and `npm test`.', [ran('make check', 2), ran('node --test', 1), ran('npm test', 1, '✔ rejects an invalid argument')], undefined],
    ['a file that is shown after it speaks of an unknown command', 'Run `git status --short`.', [ran('git status --short | head; cat notes.txt', 0, 'unknown command status')], undefined],
    ['the agent runs what it says not to', 'Use `pnpm install`, not `npm install`.\n## Never do these\n- `make clean`', [ran('npm install', 1), ran('make clean', 2)], undefined],
    ['its checks find faults in the work', 'Run `npm audit`.\nRun `sh scan.sh` and report its findings.', [ran('npm audit', 1), ran('sh scan.sh', 1)], undefined],
    ['its command works later with a flag', 'Run `make`.', [ran('make', 2), ran('make -j4')], undefined],
    ['the change of folder before it fails', 'Run `make deploy`.', [ran('cd nope && make deploy', 1, 'bash: line 1: cd: nope: No such file or directory')], undefined],
    ['it names only an interpreter', 'Run `python <script>`.', [ran('python -c oops', 1), ran('python oops', 2)], undefined],
    ['its file only speaks of errors', 'See references/errors.md.', [ran('grep -Hn 404 references/errors.md', 0, 'references/errors.md:3:404 means not found')], undefined],
    ['another command fails', 'Run `make deploy`.', [ran('make deploy'), ran('curl localhost:1', 7)], undefined],
    ['another use of the same program fails', 'Run `npm run build`. It needs `npm`.', [ran('npm run lint', 1)], undefined],
    ['its tests fail and then pass', 'Run `pnpm test` until it is green.', [ran('pnpm test', 1), ran('pnpm test')], undefined],
    ['a later command of the line fails', 'Run `make deploy`.', [ran('make deploy; cat nothing', 1), ran('make deploy && cat nothing', 1, 'cat: nothing: No such file')], undefined],
    ['its search finds nothing', 'Run `grep -r TODO src`.', [ran('grep -r TODO src', 1)], undefined],
    ['the agent runs what it forbids', 'Never run `npm install`. Run `pnpm install`.', [ran('npm install', 1)], undefined],
    ['a file that it only allows for is missing', 'If config/local.json exists, read it.', [missed('config/local.json')], undefined],
    ['the call was refused', 'Run `make deploy`.', [{ ...ran('make deploy'), failed: true, result: 'The user declined.' }], undefined],
  ]
  for (const [title, body, steps, failed] of cases) {
    it(`${failed ? 'blames' : 'does not blame'} the skill if ${title}`, () => {
      assert.equal(judgeOwnSteps(new NamedSteps(body), steps as never).failed, failed)
    })
  }

  it('goes by the steps that the skill has at each use', async () => {
    const { home, desk } = createDesk()
    const blamedWith = async (body: string) => {
      const { named } = (await readUsedVersion(desk, writeSkill(home.userRoot, 'deploy', { body })))!
      return judgeOwnSteps(named, [ran('make deploy', 2)] as never).failed
    }
    assert.deepEqual([await blamedWith('Run `make deploy`.'), await blamedWith('Run `just ship`.')], ['make deploy', undefined])
  })
})
