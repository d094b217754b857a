import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import ts from 'typescript-eslint'

const FRONTS = ['extension', 'language-server', 'dsh-plugin']
const HOSTS = {
  vscode: { regex: '^vscode$|^vscode-languageclient' },
  lsp: { regex: '^vscode-languageserver' },
  dsh: { regex: '^@deepseek-ai/' },
}

/** Keeps `folder` from importing the other fronts and the hosts that are not its own. */
function boundary(folder, forbiddenHosts) {
  const others = FRONTS.filter((front) => front !== folder).join('|')
  const patterns = [{ regex: `^(\\.\\./)+(${others})/` }, ...forbiddenHosts]
  return { files: [`${folder}/**`], rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] } }
}

export default defineConfig(
  { ignores: ['dist', '.cache', 'test/fixtures'] },
  js.configs.recommended,
  ts.configs.recommended,
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }] } },
  {
    files: ['core', ...FRONTS].map((folder) => `${folder}/**/*.ts`),
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'no-restricted-imports': [
        'error',
        { name: 'node:fs', importNames: ['rmSync'], message: 'Use removeFile or removeTree, which also work on Windows.' },
      ],
    },
  },
  {
    files: ['extension/**'],
    ignores: ['extension/shell/path-of.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        { property: 'fsPath', message: 'Use pathOf, which spells a Windows drive as core does.' },
      ],
    },
  },
  boundary('core', Object.values(HOSTS)),
  boundary('extension', [HOSTS.lsp, HOSTS.dsh]),
  boundary('language-server', [HOSTS.vscode, HOSTS.dsh]),
  boundary('dsh-plugin', [HOSTS.vscode, HOSTS.lsp, { ...HOSTS.dsh, allowTypeImports: true }]),
)
