import { parentPort } from 'node:worker_threads'
import { checkShare, type SharedWork } from '../../core/features/checks/index.ts'

parentPort?.once('message', (work: SharedWork) => parentPort?.postMessage([...checkShare(work)]))
