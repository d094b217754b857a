// npm start [-- --own-home --browser]
import '../esbuild.mjs'
import { parseArgs } from 'node:util'
import { messageOf } from '../core/base/refusal.ts'
import { cliJson } from '../test/support/cli.ts'
import { projectPath } from '../test/support/project.ts'
import { createDemoHome, playReal, playScripted } from '../test/support/demo/demo-home.ts'
import { addSuspect, addTrial } from '../test/support/demo/evidence.ts'
import { findDesktopCode, type Opening, openInBrowser, openInDesktop } from '../test/support/demo/open-editor.ts'
import { packTarball, packVsix } from '../test/support/pack.ts'

const USAGE = `npm start [-- options]
  --own-home  open your own DSH home, with no samples and no turns
  --browser   use code-server even where VS Code is installed`

type Place = Pick<Opening, 'folder' | 'env'>

function ownHome(): Place {
  console.log('Using your own DSH home. "Connect to DSH" in the editor installs the plugin there.')
  return { folder: process.env.INIT_CWD ?? process.cwd(), env: process.env }
}

async function demoHome(): Promise<Place> {
  const isReal = Boolean(process.env.DEEPSEEK_API_KEY)
  console.log(
    isReal
      ? 'Running two DSH turns with the real model, since DEEPSEEK_API_KEY is set.'
      : 'Running two DSH turns with a scripted model: DSH and its tools are real, the replies are canned. Set DEEPSEEK_API_KEY for a real model.',
  )
  const home = await createDemoHome(isReal ? playReal : playScripted)
  console.log('Adding a suspect skill' + (isReal ? '' : ' and a trial') + ', with a scripted model.')
  await addSuspect(home)
  if (!isReal) await addTrial(home)
  const pending = await cliJson<{ kind: string; name: string }[]>(home, ['list'])
  console.log(
    `Waiting for review: ${pending.map(({ kind, name }) => `${name} (${kind})`).join(', ') || 'nothing; the activity log says why'}`,
  )
  console.log(`Throwaway home, removed when this command ends: ${home.dshHome}`)
  return { folder: home.workspace, env: { ...process.env, DSH_HOME: home.dshHome, DSH_AGENTS_HOME: home.agentsHome } }
}

async function start(): Promise<void> {
  const flag = { type: 'boolean' } as const
  const { values } = parseArgs({ options: { 'own-home': flag, browser: flag, help: flag } })
  if (values.help) return console.log(USAGE)
  const vsix = await packVsix(projectPath())
  console.log(`Packaged ${vsix} and ${await packTarball(projectPath())}`)
  const opening = { ...(values['own-home'] ? ownHome() : await demoHome()), extensions: [vsix] }
  const code = values.browser ? undefined : findDesktopCode()
  if (!code) return openInBrowser(opening)
  await openInDesktop(code, opening).catch((error: unknown) => {
    console.error(`VS Code did not start, so code-server takes its place. ${messageOf(error)}`)
    return openInBrowser(opening)
  })
}

await start().catch((error: unknown) => {
  console.error(messageOf(error))
  process.exit(1)
})
