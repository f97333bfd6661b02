import type { Detector } from "./detector.js";
import { isPath, isStandIn, looksGenerated } from "./looks.js";

const PASSWORD_LABELS = ["password", "passwd", "passphrase", "_pass", "--pass", "_pwd", "_pw", "密码", "口令"];
const KEY_LABELS = [
  ...["secret_key_base", "secret", "token", "密钥"],
  ...["api", "access", "account", "app", "auth", "encryption", "master", "private", "secret", "signing"].flatMap(
    (use) => [`${use}key`, `${use}_key`, `${use}-key`, `${use} key`],
  ),
];
const LABELS = [...PASSWORD_LABELS, ...KEY_LABELS];

/** One word of a command line or a sentence, up to the punctuation that would end it. */
const WORD = String.raw`[!#-&(-+\--:<-[\]-_a-~]`;
const QUOTED = String.raw`'([^'\n]{1,256})(?=')|\\?"([^"\\\n]{1,256})(?=\\?")`;
const VALUE = `(?:${QUOTED}|["']?(${WORD}{3,}))`;
/** The rest of one command, which may go on over continued lines. */
const ARGUMENTS = String.raw`\w{0,8}\b(?:\\\r?\n|[^\n|;]){0,300}?\s`;
/** A command that reads one from its standard input. */
const TAKES_A_SECRET = "--password-stdin|--with-token|secrets? (?:set|put|create)|env add|sudo -S";

/** Code, such as `readToken()` or `config.token`, and words that describe a credential, such as `sha256-hashed`. */
const DESCRIPTION =
  /^[A-Za-z_][\w.]*[([]|^[a-z_]+(?:\.[a-z_]+)+$|^(?:true|false|null|none|undefined|string|required|optional)$|^(?:base|sha|md|utf|aes|[hre]s|ed|argon|pbkdf|oauth|uuid|u?int|v)-?\d+(?:url|id)?(?:-[a-z]+)*\W?$/i;
const SHORTEST_ASSIGNED = 6;

const isNoStandIn = (value: string) => !isStandIn(value);
const isLiteral = (value: string) => !isStandIn(value) && !isPath(value) && !DESCRIPTION.test(value);
const isNoWord = (value: string) => isLiteral(value) && /[a-z]/i.test(value) && /[\d!@#]/.test(value);

function afterLabel(starts: readonly string[], rest: string, accepts: Detector["accepts"]): Detector {
  return { kind: "a password or key", starts, rest: new RegExp(rest, "i"), accepts };
}

/** `flag` ends where the password begins. */
function onCommandLine(starts: readonly string[], flag: string): Detector {
  const rest = new RegExp(String.raw`${ARGUMENTS}${flag}(?:${QUOTED}|([^\s"']{3,}))`);
  return { kind: "a password on a command line", starts, before: /\b/, rest, accepts: isNoStandIn };
}

/**
 * Credentials that only their place marks as such. Source code and manuals are full of look-alikes, so these apply to
 * what Hookline stores or sends, and not to what a tool gives the model.
 */
export const LABELLED: readonly Detector[] = [
  {
    kind: "a password in an address",
    starts: ["://"],
    rest: /[^\s:/@]{0,128}:([^\s/]{1,256})(?=@)/,
    accepts: isNoStandIn,
  },
  {
    kind: "a password in an address",
    starts: [":"],
    rest: /([^\s:/@]{1,256})(?=@(?:tcp|unix)\()/,
    accepts: isNoStandIn,
  },
  {
    kind: "an authorization header",
    starts: ["authorization"],
    rest: /["']?: {0,4}["']?(?:Bearer|Basic|token) {1,4}([\w.~+/=-]{8,})/i,
    accepts: isLiteral,
  },
  { kind: "an authorization header", starts: ["bearer "], rest: /(?=\S{0,40}\d)([\w.~+/=-]{8,})/i, accepts: isLiteral },
  {
    kind: "a cookie",
    starts: ["cookie"],
    rest: /["']?: {0,4}["']?[\w.-]{1,64}=([^\s"';]{6,4096}(?:; ?[^\s"';]{1,4096}){0,32})/i,
    accepts: isLiteral,
  },
  // Between single quotes, a dollar sign is only a character.
  afterLabel(LABELS, String.raw`='(\$[^'\n]{5,256})(?=')`, (value) => !/^\$[A-Z_\d]+$|^\$[{(]/.test(value)),
  // As a variable, as a quoted value in code or data, and as a flag.
  afterLabel(
    LABELS,
    String.raw`(?:=(?!=)|\\?["']? {0,4}[:=\uFF1A] {0,4}(?=\\?["'])|(?<=--[a-z-]{1,40}) (?!-)(?=["']|\S{0,64}\d))${VALUE}`,
    (value) => value.length >= SHORTEST_ASSIGNED && isLiteral(value),
  ),
  afterLabel(
    ["identified ", "password "],
    String.raw`(?:(?:WITH \w{1,32} )?BY |(?<=password ))'([^'\n]{1,256})(?=')`,
    isLiteral,
  ),
  afterLabel(["set_password", "setpassword"], String.raw`\((?:${QUOTED})`, isLiteral),
  // In a sentence, a password needs a digit or a sign, and a key must look generated.
  afterLabel(LABELS, `["']? {0,4}[:=：是为] {0,4}(${WORD}{6,})`, isNoWord),
  afterLabel(PASSWORD_LABELS, `(?: is)? ["']?(${WORD}{6,})`, isNoWord),
  afterLabel(KEY_LABELS, `(?: is)? ["']?(${WORD}{8,})`, (value) => isLiteral(value) && looksGenerated(value)),
  onCommandLine(["curl"], String.raw`(?:-u|--user) ?["']?[^\s:]{1,64}:`),
  onCommandLine(["mysql", "mariadb"], "-p"),
  onCommandLine(["sshpass"], "(?<=sshpass )-p ?"),
  onCommandLine(
    ["docker login", "podman login", "az login", "oc login", "registry login", "mongo"],
    "(?:-p|--password) (?!\\d+:\\d)",
  ),
  onCommandLine(["uv publish", "poetry publish", "twine upload"], "-p "),
  onCommandLine(["sqlcmd"], "-P ?"),
  onCommandLine(["redis-cli", "valkey-cli"], "(?:-a|--pass) "),
  onCommandLine(["secret set", "secrets set"], "(?:-b|--body|--value)[ =]"),
  onCommandLine(["secretsmanager"], "--secret-string[ =]"),
  onCommandLine(["create secret"], String.raw`--from-literal[ =]["']?[\w.-]{1,64}=`),
  onCommandLine(
    ["configure set", "config set", "env:set"],
    String.raw`[\w./:-]{0,128}(?:[sS]ecret_access_key|[tT]oken|[pP]assword|TOKEN|PASSWORD|SECRET|_KEY) (?!-)`,
  ),
  {
    kind: "a password on a command line",
    starts: ["echo ", "printf "],
    before: /\b/,
    rest: new RegExp(
      String.raw`(?:-n |["']?%s(?:\\n)?["']? )?(?:${QUOTED}|([^\s"'|]{3,256}))(?=["']? {0,4}\|[^\n|;&]{0,300}?(?:${TAKES_A_SECRET}))`,
    ),
    accepts: isNoStandIn,
  },
  onCommandLine(["password-stdin", "with-token"], "<<< ?"),
];
