import type { Context } from './dsh-types.ts'

/** The methods that the plugin calls, by service. `a|b` means that either is enough, because DSH versions differ. */
const IN_EVERY_PROFILE = {
  agents: ['get', 'list'],
  sessions: ['get'],
  llm: ['stream', 'resolveModelInfo'],
  skills: ['get', 'snapshot', 'registerProvider'],
  systemPrompt: ['assemble'],
  tools: ['get', 'register', 'restrict', 'execute', 'schemas'],
}
const WHERE_PRESENT = {
  agentPresets: ['composedPreset'],
  commands: ['register'],
  dynamicCordisRunner: ['define', 'run', 'stop', 'undefine', 'inventory', 'inspectPackage'],
  jobs: ['list', 'onJobDone|events'],
  sandboxPolicy: ['resolve'],
  sessionPersistence: ['open|inspect'],
  webServer: ['register'],
  workingDirectory: ['get'],
}

/** Every turn that reaches the model has these events. If DSH dropped one, its listeners would silently never run. */
export const EVENTS_OF_A_TURN = ['agent/inbox/claimed', 'system-prompt/assemble', 'agent/pre-step'] as const
export const LOGGED_IN_A_TURN = ['turn/start', 'user/message', 'turn/end']

/** The services and methods that the plugin needs and this DSH lacks. */
export function missingServices(ctx: Context): string[] {
  return Object.entries({ ...IN_EVERY_PROFILE, ...WHERE_PRESENT }).flatMap(([name, methods]) => {
    const service = ctx.get(name) as Record<string, unknown> | undefined
    if (!service) return name in IN_EVERY_PROFILE ? [name] : []
    const lacking = methods.map((method) => method.split('|')).filter((choices) => !choices.some((each) => service[each]))
    return lacking.map((choices) => choices.map((each) => `${name}.${each}`).join(' or '))
  })
}
