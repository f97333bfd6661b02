// node scripts/measure/round-trip.mjs FOLDER
// Installs twice over each real configuration in FOLDER/codex and FOLDER/claude, uninstalls, and compares the bytes.
// The user's Codex hooks are trusted first, and must stay so. None of the configurations' commands is run.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const BIN = path.resolve(import.meta.dirname, "../../dist/hookline.cjs");
const AGENTS = { codex: "codex", claude: "claude-code" };
const PLACES = {
  "codex.json": ".codex/hooks.json",
  "codex.toml": ".codex/config.toml",
  "claude.json": ".claude/settings.json",
};

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("Usage: node scripts/measure/round-trip.mjs FOLDER");
  process.exit(2);
}

function scratchProject(root) {
  const [project, home, bin] = ["project", "home", "bin"].map((name) => path.join(root, name));
  for (const each of [project, home, bin]) fs.mkdirSync(each);
  fs.symlinkSync(BIN, path.join(bin, "hookline"));
  const env = { HOME: home, PATH: [bin, path.dirname(process.execPath), "/usr/bin", "/bin"].join(":") };
  const hookline = (...args) =>
    spawnSync("hookline", [...args, "--system-root", root], { cwd: project, env, encoding: "utf8" });
  return { project, hookline };
}

function roundTrip(kind, source, root) {
  const { project, hookline } = scratchProject(root);
  const agent = AGENTS[kind];
  const file = path.join(project, PLACES[kind + path.extname(source)]);
  const original = fs.readFileSync(source);
  fs.mkdirSync(path.dirname(file));
  fs.writeFileSync(file, original);
  const trusted = () => {
    const hooks = agent === "codex" ? JSON.parse(hookline("list", "--agent", agent, "--json").stdout).hooks : [];
    return hooks.filter(({ state }) => state === "trusted").map(({ key }) => key);
  };
  if (agent === "codex") hookline("trust", "--yes");
  const before = trusted();
  const keepsTrust = () => trusted().join() === before.join();
  const isIntact = () => original.equals(fs.readFileSync(file)) && fs.readdirSync(path.dirname(file)).length === 1;

  const first = hookline("install", "--agent", agent);
  if (first.status !== 0) {
    const why = (first.stderr || first.stdout).trim().replaceAll(`${project}/`, "");
    return { outcome: isIntact() && why.includes("Nothing was changed") ? "refused" : "failed", why };
  }
  const second = JSON.parse(hookline("install", "--agent", agent, "--json").stdout);
  if (second.changes.length > 0) return { outcome: "failed", why: "the second install changed something" };
  if (!keepsTrust()) return { outcome: "failed", why: "install changed what Codex trusts" };
  hookline("uninstall");
  if (!keepsTrust()) return { outcome: "failed", why: "uninstall changed what Codex trusts" };
  return isIntact() ? { outcome: "restored", hooks: before.length } : { outcome: "failed", why: "the bytes differ" };
}

for (const kind of Object.keys(AGENTS)) {
  const counts = { restored: 0, refused: 0, failed: 0, "trusted hooks kept": 0 };
  for (const name of fs.readdirSync(path.join(folder, kind))) {
    const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "hookline-")));
    const { outcome, why, hooks = 0 } = roundTrip(kind, path.join(folder, kind, name), root);
    fs.rmSync(root, { recursive: true });
    counts[outcome]++;
    counts["trusted hooks kept"] += hooks;
    if (why) console.log(`${outcome} ${kind}/${name}: ${why}`);
  }
  console.log(AGENTS[kind], counts);
  if (counts.failed > 0) process.exitCode = 1;
}
