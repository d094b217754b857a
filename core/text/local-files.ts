// Local files belong to one machine. No version holds them, and they never reach a project or an archive.
// Accept, move, import and export all use this one list.

/** What file managers and our own writes leave in a folder. These are never worth a mention. */
const CLUTTER = /^(?:__MACOSX|\.DS_Store|Thumbs\.db|desktop\.ini|\._.*|\.skill-desk-tmp-.*)$/

const LOCAL_NAMES = [
  // Repositories, installed packages, virtual environments and caches.
  /^(?:\.git|\.hg|\.svn|node_modules|\.?venv|\.tox|\.nox|__pycache__|\.cache|\.(?:pytest|mypy|ruff)_cache|\.ipynb_checkpoints)$|\.pyc$/,
  // The copies that sync tools make of a file in conflict.
  /\.sync-conflict-\d|\(.*(?:conflicted copy|case conflict|冲突副本).*\)|_conflict-\d{8}/i,
  // Editors' swap and backup files.
  /^\.#|^\..+\.sw[a-p]$|~$/,
]

const CREDENTIAL_NAMES = [
  /\.env$|^\.env[.-](?!d\.ts$)[\w.-]+$|\.envrc$|^\.(?:ssh|aws|kube|gnupg)$/i,
  /^(?:[._]netrc|\.pgpass|\.npmrc|\.pypirc|\.git-credentials|\.htpasswd|\.my\.cnf|\.s3cfg|\.?kubeconfig|id_(?:rsa|dsa|ecdsa|ed25519))$/i,
  /^(?:auth|storage_?state|(?:.+[._-])?token)\.(?:txt|json|pickle)$|\.token$|\.(?:key|p12|pfx|jks|keystore|kdbx|ppk|tfstate)$/i,
]

/** Only for files. A folder called `secrets` usually holds a skill, and `rotate-secrets` or `k8s-secret.yaml` is part of one. */
const CREDENTIAL_FILES = [
  /^\.?(?:cookies?|cookiejar|credentials?|secrets)(?:\.(?:ya?ml|toml|ini))?$/i,
  /(?:^|[._-])(?:cookies?|cookiejar|credentials?|secrets?|client_secret[\w.-]*|service[_-]account)\.(?:txt|json|sqlite)$/i,
]
const EXAMPLE = /(?:^|[._-])(?:example|sample|template|dist)(?:[._-]|$)/i
const BACKUP_ENDING = /\.(?:bak|backup|old|orig|save)$/i

/** A file that marks its folder as a virtual environment or a cache, whatever the folder is called. */
export const LOCAL_FOLDER_MARKERS = ['pyvenv.cfg', 'conda-meta', 'CACHEDIR.TAG']

export function isClutter(name: string): boolean {
  return CLUTTER.test(name)
}

export function isLocalName(name: string, kind: 'file' | 'folder'): boolean {
  if (isClutter(name) || LOCAL_NAMES.some((pattern) => pattern.test(name))) return true
  const original = name.replace(BACKUP_ENDING, '')
  const matches = (pattern: RegExp): boolean => pattern.test(original)
  return (CREDENTIAL_NAMES.some(matches) || (kind === 'file' && CREDENTIAL_FILES.some(matches))) && !EXAMPLE.test(name)
}

/** The start of a file's `/`-separated path, up to the first name that is local. `undefined` if the file is not local. */
export function localPartOf(path: string): string | undefined {
  const names = path.split('/')
  const at = names.findIndex((name, index) => isLocalName(name, index < names.length - 1 ? 'folder' : 'file'))
  return at < 0 ? undefined : names.slice(0, at + 1).join('/')
}
