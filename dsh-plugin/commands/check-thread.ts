import { parentPort } from 'node:worker_threads'
import { checkShare, type SharedWork } from '../../core/checks/check-share.ts'

parentPort?.once('message', (work: SharedWork) => parentPort?.postMessage([...checkShare(work)]))
