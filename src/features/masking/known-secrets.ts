import path from "node:path";
import { codeOf, messageOf } from "../../model/errors.js";
import type { Project } from "../../model/roots.js";
import {
  type Credential,
  credentialsInEnvironment,
  credentialsInFile,
  type Setting,
} from "../../secrets/credentials.js";
import { looksGenerated } from "../../secrets/looks.js";
import { Masker } from "../../secrets/masker.js";
import { settingsIn } from "../../secrets/settings.js";
import { shortPasswordsIn } from "../../secrets/short-passwords.js";
import { readText, statOf } from "../../system/store/read.js";
import type { PolicySite } from "../feature.js";
import type { Unchecked } from "./folder-index.js";
import { findSecretFiles, type SecretFiles } from "./secret-files.js";

const MOST_FILES = 500;
export const LARGEST_SECRET_FILE = 1024 * 1024;
/** These hold no text. */
const KEY_STORE = /\.(?:p12|pfx|jks|keystore)$/i;
const TEMPLATES = [".env.example", ".env.sample", ".env.template"];

export interface SecretFile {
  readonly path: string;
  readonly text: string;
}

/** What Hookline knows to be secret. It lives in memory for one event, and is never stored. */
export interface KnownSecrets {
  readonly files: readonly SecretFile[];
  /** The credentials in the agent's environment. */
  readonly variables: readonly Credential[];
  readonly masker: Masker;
  /** What could not be read, and so cannot be masked. */
  readonly gaps: readonly string[];
  /** Where a new secret file may lie unseen. */
  readonly unchecked?: Unchecked;
}

/** Each event finds its project anew, so this never outlasts one. */
const known = new WeakMap<Project, KnownSecrets>();

export function knownSecrets(site: PolicySite): KnownSecrets {
  const secrets = known.get(site.project) ?? readSecrets(site, false);
  known.set(site.project, secrets);
  return secrets;
}

/** For when a secret file may have just been made: it is found however deep it lies. */
export function refreshSecrets(site: PolicySite): void {
  known.set(site.project, readSecrets(site, true));
}

/** For a call that goes through a whole tree itself. */
export function allSecrets(site: PolicySite): KnownSecrets {
  if (knownSecrets(site).unchecked) refreshSecrets(site);
  return knownSecrets(site);
}

/** The masker for all that Hookline stores, shows or sends. */
export function maskerFor(site: PolicySite): Masker {
  return knownSecrets(site).masker;
}

export function readSecretFile(file: string): string {
  return withoutUtf16(readText(file, LARGEST_SECRET_FILE) ?? "");
}

/** The credentials in one version of a secret file. */
export function credentialsOf(secretFile: SecretFile): Credential[] {
  return withoutDefaults(credentialsInFile(settingsOf(secretFile)), secretFile.path);
}

function settingsOf({ path: file, text }: SecretFile): Setting[] {
  return KEY_STORE.test(file) ? [] : settingsIn(withoutUtf16(text), path.basename(file));
}

/** Of a file that was saved as UTF-16, as PowerShell does, the ASCII is left. */
function withoutUtf16(text: string): string {
  return text.replace(/[\0\uFFFD]/g, "");
}

function readSecrets(site: PolicySite, isThorough: boolean): KnownSecrets {
  const found = filesFound(site, isThorough);
  const gaps = [...found.gaps];
  if (found.files.length > MOST_FILES) gaps.push(`secret files past the first ${MOST_FILES}`);
  const files: SecretFile[] = [];
  const credentials: Credential[][] = [];
  const short = [shortPasswordsIn(Object.entries(site.env).map(([name, value = ""]) => ({ name, value })))];
  for (const file of found.files.slice(0, MOST_FILES)) {
    try {
      if (KEY_STORE.test(file) || !statOf(file)?.isFile()) continue;
      const secretFile = { path: file, text: readSecretFile(file) };
      files.push(secretFile);
      const settings = settingsOf(secretFile);
      credentials.push(withoutDefaults(credentialsInFile(settings), file));
      short.push(withoutDefaults(shortPasswordsIn(settings), file));
    } catch (error) {
      // What is closed to Hookline is closed to the agent too.
      if (codeOf(error) !== "EACCES") gaps.push(`${file} (${messageOf(error)})`);
    }
  }
  const variables = credentialsInEnvironment(site.env);
  return {
    files,
    variables,
    masker: new Masker([...credentials.flat(), ...variables], short.flat()),
    gaps,
    unchecked: found.unchecked,
  };
}

/** The guard and the log rely on the masker, and must not fail with it. */
function filesFound(site: PolicySite, isThorough: boolean): SecretFiles {
  try {
    return findSecretFiles(site, isThorough);
  } catch (error) {
    return { files: [], gaps: [`any secret file (${messageOf(error)})`] };
  }
}

/** Words that were copied from the template beside a file are no secret. A generated value is one even there. */
function withoutDefaults(credentials: Credential[], file: string): Credential[] {
  if (credentials.every(({ value }) => looksGenerated(value))) return credentials;
  const templates = TEMPLATES.map((name) => readSecretFile(path.join(path.dirname(file), name))).join("\n");
  return credentials.filter(({ value }) => looksGenerated(value) || !templates.includes(value));
}
