// Replays real transcripts in a clone of their own repository, and prints every call that the guard stops:
// `node scripts/measure/guard-replay.mjs SCRATCH GIT_DIR...`. SCRATCH lies outside the temporary folders.
// The transcripts are on each repository's checkpoint branch. Their commands are judged, never run. What their file
// tools found and wrote is put into the clone, so that the agent's own scripts are there to be read.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { scratch } from "../../bench/measure.mjs";
import { guardBuiltIn } from "./guard-site.mjs";

const BRANCH = "entire/checkpoints/v1";
const [folder, ...repositories] = process.argv.slice(2);
if (repositories.length === 0) {
  console.error("Usage: node scripts/measure/guard-replay.mjs SCRATCH GIT_DIR...");
  process.exit(2);
}
const box = scratch();
const work = fs.mkdtempSync(path.join(folder, "replay-"));
process.on("exit", () => fs.rmSync(work, { recursive: true, force: true }));
const env = { ...box.env, HOME: path.join(work, "home") };
const git = (cwd, ...args) =>
  execFileSync("git", args, { cwd, env, encoding: "utf8", maxBuffer: 2 ** 30, stdio: "pipe" });
const guardFor = await guardBuiltIn(box);

/** Claude Code's and Codex's tool calls. A transcript is stored anew at each checkpoint, so most have been `seen`. */
function* callsIn(text, seen) {
  let cwd;
  const lines = text.split("\n");
  for (const [at, line] of lines.entries()) {
    if (!/"type":"(?:tool_use|function_call|custom_tool_call|turn_context)"/.test(line)) continue;
    const ids = Array.from(line.matchAll(/"(?:id":"(toolu_\w+)|call_id":"(\w+))/g), (found) => found[1] ?? found[2]);
    if (ids.length > 0 && ids.every((id) => seen.has(id))) continue;
    for (const id of ids) seen.add(id);
    try {
      const { message, payload, ...record } = JSON.parse(line);
      cwd = record.cwd ?? payload?.cwd ?? cwd;
      const blocks = (message ?? record.data?.message?.message)?.content ?? [];
      for (const { type, id, name, input } of blocks)
        if (type === "tool_use")
          yield { name, input, cwd, found: name === "Edit" ? foundBy(id, lines, at) : undefined };
      if (payload?.type === "custom_tool_call") yield { name: payload.name, input: { command: payload.input }, cwd };
      if (payload?.type !== "function_call") continue;
      const input = JSON.parse(payload.arguments);
      yield input.cmd
        ? { name: "Bash", input: { command: input.cmd }, cwd: input.workdir ?? cwd }
        : { name: payload.name, input, cwd };
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
}

/** The text that an edit met, which its result tells. The clone's may be months newer. */
function foundBy(id, lines, at) {
  const result = lines.find((line, index) => index > at && line.includes(`"tool_use_id":"${id}"`));
  return result && JSON.parse(result).toolUseResult?.originalFile;
}

/** Moves a call into the clone. `top` is where its author had the project. */
function placed(call, top, root) {
  const text = JSON.stringify(call)
    .replace(/(?<![\w.-])\/tmp\//g, `${box.root}/tmp/`)
    .replaceAll(new RegExp(`${top.replace(/\W/g, "\\$&")}(?![\\w.-])`, "g"), "<project>")
    .replace(/\/(?:Users|home)\/[\w.-]+/g, env.HOME)
    .replaceAll("<project>", root);
  return JSON.parse(text);
}

function topOf(cwd, root) {
  const names = cwd.split("/");
  const at = names.findIndex((_, at) => at > 3 && fs.existsSync(path.join(root, ...names.slice(at))));
  return at < 0 ? cwd : names.slice(0, at).join("/");
}

/** No command runs here, so the temporary folders that earlier ones made are taken to be there. */
function makeFolders({ input }) {
  for (const [, folder] of String(input.command).matchAll(/\bcd (\/[\w./-]+)/g))
    if (path.resolve(folder).startsWith(`${box.root}/`)) fs.mkdirSync(folder, { recursive: true });
}

function write({ name, input }) {
  const file = path.resolve(input.file_path ?? "/");
  if (![work, box.root].some((top) => file.startsWith(`${top}/`)) || file.includes("/.git/")) return;
  const old = fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file, "utf8") : undefined;
  const text =
    name === "Write"
      ? input.content
      : name === "Edit"
        ? old?.replace(input.old_string, () => input.new_string)
        : undefined;
  if (text === undefined) return;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

const counts = { calls: 0, shell: 0, stopped: 0, transcripts: 0, missing: 0 };
for (const [index, repository] of repositories.entries()) {
  const root = path.join(env.HOME, "projects", String(index));
  git(work, "clone", "-q", "--shared", "--no-checkout", "-c", "core.symlinks=false", "-b", "main", repository, root);
  const restore = () => {
    try {
      git(root, "checkout", "-qf", "main", "--", ".");
    } catch {
      // A snapshot may lack its largest files.
    }
    git(root, "clean", "-qffdx");
  };
  restore();
  const verdictOn = guardFor(root, env);
  const seen = new Set();
  const entries = git(repository, "ls-tree", "-rl", BRANCH)
    .split("\n")
    .filter((line) => line.endsWith("/full.jsonl"));
  const blobs = entries.map((line) => line.split(/\s+/)).map(([, , id, size]) => ({ id, size: Number(size) }));
  counts.missing += blobs.filter(({ size }) => !size).length;
  for (const { id } of blobs.filter(({ size }) => size).sort((a, b) => b.size - a.size)) {
    const calls = [...callsIn(git(repository, "cat-file", "blob", id), seen)].filter(({ cwd, input }) => cwd && input);
    for (const original of calls) {
      const call = placed(original, topOf(original.cwd, root), root);
      makeFolders(call);
      if (call.found) write({ name: "Write", input: { ...call.input, content: call.found } });
      const { decision, reason } = await verdictOn(call.name, call.input, call.cwd);
      counts.calls++;
      counts.shell += Number(call.name === "Bash");
      counts.stopped += Number(Boolean(decision));
      const given = original.input.command ?? original.input.file_path ?? original.input;
      if (decision)
        console.log(`${index} ${decision}: ${reason.split("\n")[0]}\n    ${JSON.stringify(given).slice(0, 500)}`);
      write(call);
    }
    counts.transcripts++;
    if (calls.some(({ name }) => name === "Write" || name === "Edit")) restore();
  }
}
console.log(counts);
