// node scripts/measure/codex-list.mjs FOLDER
// Compares `hookline list` with the real Codex's `hooks/list` on each .json or .toml hook file in FOLDER.
// The files are only loaded: no session starts, so none of their commands runs. Needs Linux and `npm run build`.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { isDeepStrictEqual } from "node:util";
import { isOffline, runOffline } from "../../test/live/offline.mjs";
import { codexProgram, install } from "../../test/live/programs.mjs";

const HOOKLINE = path.resolve(import.meta.dirname, "../../dist/hookline.cjs");

if (!process.argv[2]) throw new Error("Name the folder that holds the hook files.");
const folder = path.resolve(process.argv[2]);
if (!isOffline()) {
  install("codex");
  process.exit(runOffline([import.meta.filename, folder]));
}

const names = fs.readdirSync(folder).filter((name) => /\.(json|toml)$/.test(name));
const totals = { equal: 0, hooks: 0, warnings: 0 };
for (const name of names) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "hookline-list-")));
  const place = projectWith(path.join(folder, name), root);
  const [theirs, ours] = [await listInCodex(place), listInHookline(place, root)];
  fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  totals.hooks += theirs.hooks.length;
  totals.warnings += theirs.warnings.length;
  // Hookline adds the place and the damage to Codex's own words.
  const warnsAlike =
    theirs.warnings.length === ours.warnings.length &&
    theirs.warnings.every((warning) => ours.warnings.some((own) => own.includes(warning)));
  if (isDeepStrictEqual(theirs.hooks, ours.hooks) && warnsAlike) totals.equal++;
  else console.log(`${name} differs:\n  codex     ${JSON.stringify(theirs)}\n  hookline  ${JSON.stringify(ours)}`);
}
console.log(`${totals.equal} of ${names.length} files equal (${totals.hooks} hooks, ${totals.warnings} warnings)`);
process.exitCode = totals.equal === names.length && names.length > 0 ? 0 : 1;

function projectWith(file, root) {
  const [cwd, home] = [path.join(root, "project"), path.join(root, "home")];
  for (const each of [cwd, home]) fs.mkdirSync(path.join(each, ".codex"), { recursive: true });
  fs.copyFileSync(file, path.join(cwd, ".codex", file.endsWith(".toml") ? "config.toml" : "hooks.json"));
  fs.writeFileSync(path.join(home, ".codex/config.toml"), `projects.${JSON.stringify(cwd)}.trust_level = "trusted"\n`);
  return { cwd, env: { PATH: process.env.PATH, HOME: home } };
}

function listInHookline(place, root) {
  const args = [HOOKLINE, "list", "--agent", "codex", "--json", "--system-root", root];
  const { hooks, warnings } = JSON.parse(execFileSync(process.execPath, args, place));
  return {
    // Codex leaves out the hooks that it rejects, where Hookline lists them with the reason.
    hooks: hooks
      .filter(({ state }) => state !== "skipped" && state !== "off")
      .map(({ key, hash, event, matcher, source, state }) => [key, hash, event, matcher ?? null, source, state]),
    warnings,
  };
}

async function listInCodex(place) {
  const codex = spawn(codexProgram(), ["app-server"], { ...place, stdio: ["pipe", "pipe", "ignore"] });
  const closed = once(codex, "close");
  const send = (message) => codex.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "hookline-measure", version: "0" } } });
  let listing = { hooks: [], warnings: ["Codex exited"], errors: [] };
  for await (const line of readline.createInterface({ input: codex.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id === 1) send({ id: 2, method: "hooks/list", params: { cwds: [place.cwd] } });
    if (id !== 2) continue;
    [listing] = result.data;
    codex.stdin.end();
  }
  await closed;
  const hooks = listing.hooks.map(({ key, currentHash, eventName, matcher, sourcePath, trustStatus }) => {
    return [
      key,
      currentHash,
      eventName.replace(/^./, (first) => first.toUpperCase()),
      matcher,
      sourcePath,
      trustStatus,
    ];
  });
  return { hooks, warnings: [...listing.warnings, ...listing.errors.map(({ message }) => message)] };
}
