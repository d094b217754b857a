// npm run package: writes the .vsix and the .tgz in the project's root.
import '../esbuild.mjs'
import { projectPath } from '../test/support/project.ts'
import { packTarball, packVsix } from '../test/support/pack.ts'

console.log(await packVsix(projectPath()))
console.log(await packTarball(projectPath()))
