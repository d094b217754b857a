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
  // Credentials.
  /\.env$|^\.env[.-](?!example$|sample$|template$|dist$|d\.ts$)[\w.-]+$|\.envrc$|^\.(?:ssh|aws|kube|gnupg)$/i,
  /^(?:[._]netrc|\.pgpass|\.npmrc|\.pypirc|\.git-credentials|\.htpasswd|\.my\.cnf|\.s3cfg|\.?kubeconfig|id_(?:rsa|dsa|ecdsa|ed25519))$/i,
  /^(?:token|auth|storage_?state)\.(?:txt|json|pickle)$|\.(?:key|p12|pfx|jks|keystore|kdbx|ppk|tfstate)$/i,
]

/** Only for files. A folder called `secrets` usually holds a skill or its documentation. */
const CREDENTIAL_FILE =
  /(?:^|[._-])(?:cookies?|cookiejar|credentials?|secrets?|client_secret[\w.-]*|service[_-]account)(?:\.(?:txt|json|ya?ml|toml|ini|sqlite))?$/i

/** A file that marks its folder as a virtual environment or a cache, whatever the folder is called. */
export const LOCAL_FOLDER_MARKERS = ['pyvenv.cfg', 'conda-meta', 'CACHEDIR.TAG']

export function isClutter(name: string): boolean {
  return CLUTTER.test(name)
}

export function isLocalName(name: string, kind: 'file' | 'folder'): boolean {
  return isClutter(name) || LOCAL_NAMES.some((pattern) => pattern.test(name)) || (kind === 'file' && CREDENTIAL_FILE.test(name))
}

/** The start of a file's `/`-separated path, up to the first name that is local. `undefined` if the file is not local. */
export function localPartOf(path: string): string | undefined {
  const names = path.split('/')
  const at = names.findIndex((name, index) => isLocalName(name, index < names.length - 1 ? 'folder' : 'file'))
  return at < 0 ? undefined : names.slice(0, at + 1).join('/')
}
