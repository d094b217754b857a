// Every difference between versions of DSH is behind this file. Features are detected; DSH's version number is only reported.
export * from '../../core/library/sessions/events.ts'
export * from '../../core/library/sessions/messages.ts'
export * from './launch.ts'
export * from './messages.ts'
export * from './providers.ts'
export * from './requirements.ts'
export * from './services.ts'
export * from './sessions.ts'
