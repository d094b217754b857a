import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import ts from 'typescript-eslint'
import { FRONTS, layout } from './eslint.layout.mjs'

const HOSTS = {
  vscode: { regex: '^vscode$|^vscode-languageclient' },
  lsp: { regex: '^vscode-languageserver' },
  dsh: { regex: '^@deepseek-ai/' },
}

const FILE_SYSTEM = {
  regex: '^node:fs|^chokidar$',
  message: 'Text goes in and results come out. Reading files is for the layers above.',
}

/** Keeps `folder` from importing packages that it must know nothing of. */
function boundary(folder, patterns) {
  return { files: [`${folder}/**`], rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] } }
}

export default defineConfig(
  { ignores: ['dist', '.cache', 'test/fixtures'] },
  js.configs.recommended,
  ts.configs.recommended,
  { plugins: { layout }, rules: { 'layout/layers': 'error', 'layout/no-folder-cycles': 'error' } },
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
    ignores: ['extension/editor/path-of.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        { property: 'fsPath', message: 'Use pathOf, which spells a Windows drive as core does.' },
      ],
    },
  },
  boundary('{core,cli}', Object.values(HOSTS)),
  boundary('core/{text,base}', [...Object.values(HOSTS), FILE_SYSTEM]),
  boundary('extension', [HOSTS.lsp, HOSTS.dsh]),
  boundary('language-server', [HOSTS.vscode, HOSTS.dsh]),
  boundary('dsh-plugin', [HOSTS.vscode, HOSTS.lsp, { ...HOSTS.dsh, allowTypeImports: true }]),
)
