import assert from 'node:assert/strict'
import { findSecrets } from '../../../core/text/secrets/find.ts'
import { maskJson, maskWithCutCopies, secretsIn } from '../../../core/text/secrets/mask-json.ts'
import { MASK, maskSecrets, worthRemembering } from '../../../core/text/secrets/mask.ts'
import { madeUp, SECRET_FORMS, survivingPiece } from '../../fixtures/secret-forms.ts'
import { TURN_LEAKS } from '../../fixtures/turn-leaks.ts'

const HARMLESS = [
  `commit ${madeUp('commit', 40, 'hex')}`, `image@sha256:${madeUp('image', 64, 'hex')}`, `"integrity": "sha512-${madeUp('npm', 86)}=="`,
  'id: 7c9e6679-7425-40de-944b-e07fc1f90ae7', 'session_id=7c9e6679-7425-40de-944b-e07fc1f90ae7', `key: deps-${madeUp('cache', 40, 'hex')}`,
  `"key": "${madeUp('etag', 32, 'hex')}"`, `public_key: ${madeUp('public', 44)}`, `password reset fixed in ${madeUp('fix', 40, 'hex')}`,
  'DB_PASSWORD=$DB_PASSWORD', 'TOKEN="${GITHUB_TOKEN}"', 'TOKEN=$(gh auth token)', 'set API_KEY=%API_KEY%', 'token: ${{ secrets.NPM_TOKEN }}',
  'Authorization: Bearer $TOKEN', 'Authorization: Bearer <token>', 'curl -u "$USER:$PASS" example.com', 'postgres://app:${PW}@db/main',
  'API_KEY=your-api-key-here', 'API_KEY=<your key>', 'key sk-xxxxxxxxxxxxxxxxxxxxxxxx', 'password: ********', '密码：<你的密码>', '密码：至少八位',
  'password: string', 'const token = await getToken()', 'password = request.form["password"]', 'apiKey: process.env.API_KEY,',
  'login(user, password=password)', 'apiKeyEnv: DEEPSEEK_API_KEY', 'max_tokens: 4096', 'token: 128000', 'PWD=/home/me/app',
  'PASSWORD_FILE=/run/secrets/db', 'private_key: ~/.ssh/id_ed25519', 'password: The password of the account', 'Ask for the password first.',
  'mysql -u root -p shop', 'docker run -p 8080:80 -u 1000:1000 mysql', 'mkdir -p out && ssh -p 22 git@example.com', 'http://localhost:3000/@vite/client',
  'git@example.com:a/b.git', 'pip install sk-learn-extras-for-everyone', 'task-0123456789abcdef0123', 'npm_config_cache_directory', '--- PASS: TestV2/empty',
  '-----BEGIN PRIVATE' + ' KEY----- starts the file.', 'docker login --password-stdin example.com', 'Use basic authorization for bearer instruments.',
  'TOKEN_LIMIT=128000', 'PASSWORD_POLICY=strict', 'SECRET_ID=7c9e6679-7425-40de-944b-e07fc1f90ae7', 'TOKEN_URL=https://example.com/oauth2',
  '{"tokens": ["hello", "world"]}', '"password": "Choose a password"', 'Enter the password:\nPermission denied', 'PASSWORD=\nPORT=8080',
  'LED_PIN=GPIO14', 'status_code=404', 'aws secretsmanager get-secret-value --secret-id prod/db', 'mailto:ops2024@example.com', '/list?code=US',
  'node:20.11.1@sha256:0a1b', 'scp notes.txt deploy@example.com:/srv', 'vault login -method=oidc', 'postgres://db:5432/app',
  'docker run -e HF_TOKEN="$HF_TOKEN" \\\n  example.io/a/sglang:26.01-py3', "PASSWORD_HASHERS = ['django.contrib.auth.hashers.Argon2PasswordHasher']",
  'Log in to server01 and restart nginx.', 'Sign in with OAuth2 and PKCE.', 'ssh into web-01 and node12, then run the playbook', 'Log in as user123 to check.',
  'Reset the password, then restart worker12.', 'Passwords are hashed with argon2id or PBKDF2.', 'The password is stored in 1Password.', 
  'cd /root/project2 && ls', 'See src/admin/users2.ts', 'chown root:docker1 file', 'npm i react@18.2.0 Vue@3 typescript@latest', '=SUM(Sheet1!A1:B20)', 'Recall@10 rose; see PR#1234.',
  'The account is on us-east-1 / eu-west-2.', 'Login works on iPhone15 and Pixel8a.', 'login failed: ECONNREFUSED 127.0.0.1:5432', 'image: postgres:16-alpine3', 'Welcome to Windows11!',
  '登录 node01 和 node02 检查磁盘', '修改密码后重启 nginx01', '密码使用 bcrypt10 加密', '| Field | Type |\n|---|---|\n| password | string |\n| email | string |', 'Fields: username,password\nThen,continue',
  'kind: ConfigMap\ndata:\n  level: debug', 'feat: add password reset\na1b2c3d', 'ls docs/password\nREADME2.md', 'Q1&Q2 results', 'Hello%20World1', 'Test pass rate2024 is fine', 'git log --author=Bob123 -- login.ts',
  'ssh -i key.pem ec2-user@host123', 'ssh root@db1prod', 'aws sso login --profile dev2024', 'Accounts: acme2023 and acme2024',
  'Sign in with password authentication.', 'Use the password manager.', 'Zip it with password protection', 'Use the password from the vault.',
  'Enter the username and password combo', 'Try password reset first', 'Log in with the password given below', 'with password hashes',
  'See pypa/pip#8761 and Microsoft/TypeScript#202.', 'const setTimeout$1 = OAuth2Token$Outbound', '| Token | Size |\n|---|---|\n| `spacing-2xl` | 48px |',
  'ssh root@Server01', '[deploy@DESKTOP-4F2K9 ~]$ ls', 'systemctl restart openvpn@Client1', 'AppIcon@3x', 'mysql -u app -p shop2024db < dump.sql',
  'ssh web kubectl logs deploy/backend2', 'docker login example.com && docker push acme/webapp2:v1beta2', 'cd root/project1', 'git checkout admin/feature123x',
  'kubectl create secret generic db --from-literal=database=orders --from-literal=AWS_REGION=eu-west-1', 'kind: Secret\nstringData:\n  environment: production',
  `echo '{"name":"x"}' | base64`, 'echo "https://example.com/a" | base64', 'Run vault operator unseal before anything else', 'AUTH failed\n', 'The net user command lists',
  'login with password keeps giving 401', 'Signing in with password returns an error', 'Use the password command', 'It fails with password errors', 'Enter the password twice', 'Login: GitHub / Google',
]

describe('masking secrets', () => {
  for (const { form, text, secret } of [...SECRET_FORMS, ...TURN_LEAKS]) {
    it(`leaves no part of: ${form}`, () => {
      const masked = maskSecrets(text)
      assert.equal(survivingPiece(secret, masked), undefined, masked)
      assert.equal(maskSecrets(masked), masked, 'masking twice changes nothing')
      const inArguments = maskSecrets(JSON.stringify({ content: `first line\n${text}\nlast line` }))
      assert.equal(survivingPiece(secret, inArguments), undefined, inArguments)
      assert.match(JSON.parse(inArguments).content, /^first line\n[^]*\nlast line$/)
    })
  }

  for (const text of HARMLESS) it(`keeps: ${text}`, () => assert.equal(maskSecrets(text), text))

  for (const [text, expected] of [
    ['postgres://app:qz7wk9x@db:5432/main', `postgres://app:${MASK}@db:5432/main`],
    ['/v1?token=qz7wk9xJ2&page=2', `/v1?token=${MASK}&page=2`],
    ['DB_PASSWORD=qz7wk9x npm start', `DB_PASSWORD=${MASK} npm start`],
    ['POSTGRES_PASSWORD=postgres docker run postgres', `POSTGRES_PASSWORD=${MASK} docker run postgres`],
    ['密码是qz7wk9x，然后登录', `密码是${MASK}，然后登录`],
  ]) it(`masks only the secret in: ${text}`, () => assert.equal(maskSecrets(text), expected))

  describe('of the process itself', () => {
    const value = `${madeUp('own', 20)}/${madeUp('own2', 19)}`
    const variables = {
      ACME_DEPLOY_TOKEN: value, ACME_PASSWORD: 'kingfisher', ACME_URL: 'redis://:wq9zx7k@cache',
      ACME_REGION: 'eu-central-1', ACME_TOKEN_FILE: '/run/acme/t0ken', ACME_DB_PASSWORD: 'postgres',
    }
    before(() => Object.assign(process.env, variables))
    after(() => Object.keys(variables).forEach((name) => delete process.env[name]))

    for (const [how, spelling] of Object.entries({ bare: value, 'URL-encoded': encodeURIComponent(value), 'in base64': btoa(value).replace(/=+$/, ''), cut: value.slice(3, 24) })) {
      it(`masks a variable's value ${how}`, () => assert.equal(maskSecrets(`saw ${spelling} there`), `saw ${MASK} there`))
    }
    it('masks a plain word, and the password of an address', () => assert.equal(maskSecrets('kingfisher wq9zx7k'), `${MASK} ${MASK}`))
    it('keeps the values of other variables', () => assert.equal(maskSecrets('eu-central-1 /run/acme/t0ken postgres'), 'eu-central-1 /run/acme/t0ken postgres'))
    it('follows a variable that changes', () => {
      process.env.ACME_PASSWORD = 'nightjar'
      assert.equal(maskSecrets('kingfisher nightjar'), `kingfisher ${MASK}`)
    })
    it('masks a value that the caller knows', () => assert.equal(maskSecrets('say walrus', ['walrus']), `say ${MASK}`))
  })

  describe('in a JSON value', () => {
    it('takes keys, pairs and flags as labels, and keeps the rest', () => {
      const value = {
        password: 'swordfish', pin: { passcode: 739104 }, maxTokens: 4096, key: 'Enter', ok: true, none: null,
        headers: { Authorization: `Basic ${btoa('a:letmein-now')}`, Cookie: 'uid=qz7wk9x' },
        env: [{ name: 'API_TOKEN', value: 'wk9xqz7J' }], argv: ['--password', 'marlin', '--user', 'me'],
      }
      assert.deepEqual(maskJson(value), {
        ...value, password: MASK, pin: { passcode: MASK }, headers: { Authorization: `Basic ${MASK}`, Cookie: `uid=${MASK}` },
        env: [{ name: 'API_TOKEN', value: MASK }], argv: ['--password', MASK, '--user', 'me'],
      })
    })

    it('masks a word that answers a question for a password, or a command that prints one', () => {
      assert.deepEqual(maskJson(['Done.\nWhat is the sudo password?', 'hunter2x']), ['Done.\nWhat is the sudo password?', MASK])
      assert.deepEqual(maskJson({ command: 'cat ~/db-password', result: 'hunter2x\n' }), { command: 'cat ~/db-password', result: `${MASK}\n` })
      assert.deepEqual(maskJson({ element: 'Password field', ref: 'e12', text: 'hunter2x' }), { element: 'Password field', ref: 'e12', text: MASK })
      assert.deepEqual(maskJson(['Which host?', 'hunter2x']), ['Which host?', 'hunter2x'])
    })

    it('collects its secrets, and masks a cut copy of one', () => {
      const token = madeUp('collected', 40)
      const texts = [`TOKEN=${token}`, `saw ${token.slice(0, 20)}…`, 'walrus', 'PASSWORD=postgres']
      assert.deepEqual(maskWithCutCopies(texts, ['walrus']), [`TOKEN=${MASK}`, `saw ${MASK}…`, MASK, `PASSWORD=${MASK}`])
      assert.deepEqual(worthRemembering(secretsIn(texts)), [token])
    })

    it('remembers a labelled secret among long tables of passwords', () => {
      const table = (seed: string) => `user,password\n${Array.from({ length: 300 }, (_, row) => `u${row},${madeUp(seed + row, 12)}`).join('\n')}`
      const texts = [table('a'), 'DB_PASSWORD=qz7wk9x', table('b'), 'type qz7wk9x']
      const [masked, secrets] = [maskWithCutCopies(texts, []), worthRemembering(secretsIn(texts))]
      assert.deepEqual([masked[3], secrets.includes('qz7wk9x'), masked[2].split(MASK).length], [`type ${MASK}`, true, 301])
    })

    it('masks in every string what one of them gives away', () => {
      assert.deepEqual(maskJson(['type qz7wk9x', { password: 'qz7wk9x' }, 'TOKEN=J2wk9xqz7', 'J2wk9xqz7']),
        [`type ${MASK}`, { password: MASK }, `TOKEN=${MASK}`, MASK])
    })
  })

  describe('in hostile text of 2 MB', function () {
    // A quadratic scan of these takes hours.
    this.timeout(60_000)
    for (const unit of ['a', ' ', '\\', '"', 'key', 'key=', 'key="', "password='' ", 'password=$A/', 'token=a.b(', 'sk-', 'eyJ', '://', 'a://a:', '://a:b@',
      'curl -u ', 'mysql -p', '| sudo -S', 'Cookie: a=', 'Bearer ', 'Authorization:', '密码', '\\\n', '\\\\\\"', '%3A', 'PRIVATE KEY-----', '-----END PRIVATE KEY-----',
      ':5432:a:b:', 'x1x1x1\\\n', 'pass=q1w2e3r4 ', 'log in a1b2c3 ', 'admin / ', 'aB3!', 'a,password\n', '|key', 'data:\n a: b\n']) {
      it(`gets through ${JSON.stringify(unit)} repeated`, () => {
        const text = `${unit.repeat(2_000_000 / unit.length)}\n\nghp_${madeUp('last', 36)}`
        assert.ok(maskSecrets(text).endsWith(MASK))
        assert.equal(findSecrets(text).at(-1)?.end, text.length)
      })
    }
  })
})
