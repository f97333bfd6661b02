import fc from "fast-check";
import { expect, test } from "vitest";
import { Masker, maskCredentials } from "../../src/secrets/masker.js";
import { SEED } from "../support/seed.js";

// Made up, and assembled here so that no scanner takes this file for a leak.
const body = "Ab1".repeat(12);

test.each([
  [`use sk-ant-api03-${body} here`, "use [masked] here"],
  [`ghp_${body}`, "[masked]"],
  [`github_pat_${body}`, "[masked]"],
  [`我的令牌是xoxb-${body}，请记住`, "我的令牌是[masked]，请记住"],
  [`id AKIA${"A1".repeat(8)}.`, "id [masked]."],
  [`eyJ${body}.eyJ${body}.${body}`, "[masked]"],
  [`https://api.telegram.org/bot123456789:AA${body}/getMe`, "https://api.telegram.org/bot[masked]/getMe"],
  [`https://hooks.slack.com/services/T00/B00/${body}`, "https://hooks.slack.com/services/[masked]"],
  ["psql postgres://app:p@ss-w0rd@db/shop", "psql postgres://app:[masked]@db/shop"],
  [`curl -H "Authorization: Bearer ${body}" x`, 'curl -H "Authorization: Bearer [masked]" x'],
  ["curl -u admin:swordfish x", "curl -u admin:[masked] x"],
  ["mysql -u root -pswordfish shop", "mysql -u root -p[masked] shop"],
  ["PGPASSWORD=swordfish psql", "PGPASSWORD=[masked] psql"],
  [`export AWS_SECRET_ACCESS_KEY="${body}/+"`, 'export AWS_SECRET_ACCESS_KEY="[masked]"'],
  ['{"api_key": "swordfish"}', '{"api_key": "[masked]"}'],
  ["login --password hunter22 now", "login --password [masked] now"],
  ["the password is hunter22", "the password is [masked]"],
  ["数据库密码是hunter22，别忘了", "数据库密码是[masked]，别忘了"],
  [`-----BEGIN RSA ${"PRIVATE"} KEY-----\n${body}\n${body}\n-----END RSA PRIVATE KEY-----\nok`, "[masked]\nok"],
  [`-----BEGIN ${"PRIVATE"} KEY-----\n${body}`, "[masked]"],
  [`api_key: ${"sk"}-sp-${body}.${body}`, "api_key: [masked]"],
  [`Try ${"sk"}-sp-${body}.${body}. Then stop.`, "Try [masked]. Then stop."],
  ["PASSWORD='Ab;hunter' ./m", "PASSWORD='[masked]' ./m"],
  ["PASSWORD='$Zq7hunter' ./m", "PASSWORD='[masked]' ./m"],
  ["PASSWORD='two words here' ./m", "PASSWORD='[masked]' ./m"],
  ["mysql -h db \\\n  -u root -pswordfish", "mysql -h db \\\n  -u root -p[masked]"],
  ["curl x \\\n  -u bob:swordfish", "curl x \\\n  -u bob:[masked]"],
  ["DB_PASS=swordfish ./m", "DB_PASS=[masked] ./m"],
  ["SECRET_KEY_BASE=swordfish ./m", "SECRET_KEY_BASE=[masked] ./m"],
  ["docker login -u bob -p swordfish", "docker login -u bob -p [masked]"],
  ["gh secret set KEY --body swordfish", "gh secret set KEY --body [masked]"],
  ["aws configure set aws_secret_access_key swordfish", "aws configure set aws_secret_access_key [masked]"],
  ["npm config set //host/:_authToken swordfish", "npm config set //host/:_authToken [masked]"],
  [
    "kubectl create secret generic a --from-literal=b=swordfish",
    "kubectl create secret generic a --from-literal=b=[masked]",
  ],
  ["echo swordfish | vercel env add STRIPE", "echo [masked] | vercel env add STRIPE"],
  [
    'echo -n "sword fish" | docker login -u a --password-stdin',
    'echo -n "[masked]" | docker login -u a --password-stdin',
  ],
  ["printf '%s' swordfish | wrangler secret put KEY", "printf '%s' [masked] | wrangler secret put KEY"],
  ["gh auth login --with-token <<< swordfish", "gh auth login --with-token <<< [masked]"],
  ["uv publish -u me -p swordfish", "uv publish -u me -p [masked]"],
  ["sqlcmd -U sa -P swordfish", "sqlcmd -U sa -P [masked]"],
  ["goose mysql 'root:swordfish@tcp(db:3306)/x' up", "goose mysql 'root:[masked]@tcp(db:3306)/x' up"],
  ["u.set_password('swordfish')", "u.set_password('[masked]')"],
  ["redis-cli -a swordfish ping", "redis-cli -a [masked] ping"],
  ["CREATE USER a IDENTIFIED BY 'swordfish'", "CREATE USER a IDENTIFIED BY '[masked]'"],
  ["curl -H 'Cookie: session=swordfish; id=2' x", "curl -H 'Cookie: session=[masked]' x"],
  ["'AccountName=a;AccountKey=swordfish==;Suffix=b'", "'AccountName=a;AccountKey=[masked];Suffix=b'"],
])("%s is masked", (text, masked) => {
  expect(maskCredentials(text)).toBe(masked);
  expect(new Masker().kindIn(text)).toBeDefined();
  expect(new Masker().kindIn(masked)).toBeUndefined();
});

test.each([
  "git commit -m 'refresh the token before it expires'",
  "the password is stored in the vault",
  "token: string",
  'echo "$TOKEN" | docker login -u a --password-stdin',
  "echo hello | grep h; gh secret set KEY < file",
  "aws configure set region eu-west-1",
  "API_KEY=$API_KEY npm start",
  "const token = process.env.TOKEN",
  'password = "<your password>"',
  "pip install scikit-learn task-runner-for-long-running-things",
  "git clone ssh://git@example.com:22/repo",
  "curl http://localhost:3000/@scope/name",
  "max_tokens=100000",
  "mysql -u root -p shop",
  "git checkout 3f786850e387550fdab836ed7e6dc881de23001b",
  "Bearer authentication is documented",
  `expected -----BEGIN ${"PRIVATE"} KEY----- on line 1\nsrc/a.ts:3:1 error: the rest of the output`,
  `if (pem.startsWith("-----BEGIN ${"PRIVATE"} KEY-----") && pem.endsWith("-----END PRIVATE KEY-----")) parse(pem);`,
  "The token is base64url, and the password is sha256-hashed.",
  "Rotate the secret 2025-01-15, and the api key v2-beta after it.",
  "token = readToken2(request)",
  "login --token-file ./secrets/token1.txt",
  "BYPASS=enabled COMPASS=northwest npm start",
  'TOKEN="$(gh auth token)" npm start',
  "docker run -p 8080:80 app",
  "TOKEN=[masked:API_TOKEN]",
])("%s is left alone", (text) => {
  expect(maskCredentials(text)).toBe(text);
});

test("a token is masked wherever it stands", () => {
  const words = fc
    .array(fc.constantFrom("a", "密", "\n", " ", "=", '"', "token", "://", "@"))
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(words, words, (before, after) => !maskCredentials(`${before} ghp_${body} ${after}`).includes(body)),
    { seed: SEED },
  );
});

test.each([
  "sk-",
  "token ",
  "://a:",
  "curl ",
  "eyJ",
  "-----BEGIN PRIVATE KEY-----",
  "Bearer ",
  "1:AA",
  "password='",
  "Cookie: a=",
  "mysql \\\n",
])("a megabyte of %j comes back", (unit) => {
  expect(maskCredentials(`${unit.repeat(1e6 / unit.length)} \n end`)).toMatch(/end$/);
});
