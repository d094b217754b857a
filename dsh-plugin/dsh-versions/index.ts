// Every difference between versions of DSH is in this folder. Features are detected; DSH's version number is only reported.
export * from './events.ts'
export * from './launch.ts'
export * from './messages.ts'
export * from './requirements.ts'
export * from './services.ts'
export * from './sessions.ts'
