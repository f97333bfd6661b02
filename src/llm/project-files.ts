import fs from "node:fs/promises";
import path from "node:path";

/** What a model may look at. */
export interface ProjectAccess {
  readonly root: string;
  /** Keeps further files and folders from the model. It gets absolute paths, both as named and with symlinks resolved. */
  readonly isSecret?: (file: string) => boolean;
}

/** Kept from the model whatever the caller says. `.git` holds remote addresses with tokens, and every old secret. */
const SECRET_NAME =
  /^(?:\.env(?:rc|\..*)?|.*\.(?:env|pem|key|p12|pfx|jks|keystore|ppk|tfstate)|id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|\.(?:git|ssh|aws|gnupg|netrc|npmrc|pypirc|pgpass|git-credentials))$/i;
const TEMPLATE_NAME = /^\.env\.(?:example|sample|template)$/i;
const NOT_WALKED = new Set(["node_modules", ".venv", "__pycache__"]);
const FILE_SIZE_LIMIT = 4 * 1024 * 1024;

/** The real path of `name`. Throws, in words for the model, if that is outside the project or secret. */
export async function locate(name: string, access: ProjectAccess): Promise<string> {
  const root = await fs.realpath(access.root);
  const named = path.resolve(access.root, name);
  const refuse = (why: string) => new Error(`${name} ${why}.`);
  const base = [root, path.resolve(access.root)].find((folder) => isInside(named, folder));
  if (!base) throw refuse("is outside the project");
  if (isHidden(named, base, access)) throw refuse("is secret");
  const real = await fs.realpath(named).catch(() => Promise.reject(refuse("does not exist")));
  if (!isInside(real, root)) throw refuse("is outside the project");
  if (isHidden(real, root, access)) throw refuse("is secret");
  return real;
}

/** The entries of a located folder that the model may know of, by name. */
export async function entriesOf(folder: string, access: ProjectAccess) {
  const entries = await fs.readdir(folder, { withFileTypes: true });
  return entries
    .filter(({ name }) => !isSecretName(name) && !access.isSecret?.(path.join(folder, name)))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Every file at or below a located path. Symlinks and installed packages are passed over. */
export async function* filesUnder(start: string, access: ProjectAccess): AsyncGenerator<string> {
  if (!(await fs.stat(start)).isDirectory()) return yield start;
  for (const entry of await entriesOf(start, access).catch(() => [])) {
    const file = path.join(start, entry.name);
    if (entry.isFile()) yield file;
    else if (entry.isDirectory() && !NOT_WALKED.has(entry.name)) yield* filesUnder(file, access);
  }
}

export async function linesOf(file: string): Promise<string[]> {
  const stats = await fs.stat(file);
  if (!stats.isFile()) throw new Error("That is not a file.");
  if (stats.size > FILE_SIZE_LIMIT) throw new Error("That file is too large to read.");
  const text = await fs.readFile(file, "utf8");
  if (text.includes("\0")) throw new Error("That file is not text.");
  return text.split(/\r?\n/);
}

function isInside(file: string, folder: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}

function isHidden(file: string, root: string, { isSecret }: ProjectAccess): boolean {
  const names = path.relative(root, file).split(path.sep).filter(Boolean);
  return names.some((name, at) => isSecretName(name) || isSecret?.(path.join(root, ...names.slice(0, at + 1))));
}

function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name) && !TEMPLATE_NAME.test(name);
}
