import { parentPort } from 'node:worker_threads'
import { type MaskingCall, runMaskingCall } from './masking-jobs.ts'

parentPort?.on('message', (call: MaskingCall) => parentPort?.postMessage(runMaskingCall(call)))
