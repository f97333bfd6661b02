// npm start: sets Hookline up in a scratch project with a throwaway home, and shows what it answers to some tool calls.
// The calls are only announced to Hookline, as an agent would announce them. None of them is run.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { styleText } from "node:util";

const BIN = path.resolve(import.meta.dirname, "../dist/hookline.cjs");
const RULE = 'read_only = ["profile/"]';

const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "hookline-demo-")));
const [project, home, bin] = ["project", "home", "bin"].map((name) => path.join(root, name));
const { SystemRoot, PATHEXT } = process.env;
const PATH = [bin, path.dirname(process.execPath), process.env.PATH].join(path.delimiter);
const env = { PATH, HOME: home, USERPROFILE: home, SystemRoot, PATHEXT };

const paint = (style, text) => (process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, text) : text);
const indent = (text) => text.trimEnd().replace(/^(?=.)/gm, "    ");
const heading = (text) => console.log(`\n${paint("bold", text)}\n`);
const hookline = (args, input) =>
  execFileSync(process.execPath, [BIN, ...args], { cwd: project, env, input, encoding: "utf8" });

function shell(agent, command) {
  return { agent, shown: command, tool_name: "Bash", tool_input: { command } };
}

const CALLS = [
  shell("claude-code", "cat profile/about.md"),
  shell("codex", "git commit -m 'Never run rm -rf profile/'"),
  shell("claude-code", "cd profile && echo hello > about.md"),
  {
    agent: "codex",
    shown: "a patch that deletes profile/about.md",
    tool_name: "apply_patch",
    tool_input: { command: "*** Begin Patch\n*** Delete File: profile/about.md\n*** End Patch" },
  },
  {
    agent: "claude-code",
    shown: "Read .env",
    tool_name: "Read",
    tool_input: { file_path: path.join(project, ".env") },
  },
  shell("codex", "git reset --hard"),
];

function makeProject() {
  for (const folder of [home, bin, path.join(project, "profile")]) {
    fs.mkdirSync(folder, { recursive: true });
  }
  execFileSync("git", ["init", "--quiet"], { cwd: project, env });
  fs.writeFileSync(path.join(project, "profile/about.md"), "Likes lighthouses.\n");
  fs.writeFileSync(path.join(project, ".env"), "TOKEN=not-a-real-one\n");
  if (process.platform === "win32") fs.writeFileSync(path.join(bin, "hookline.cmd"), `@node "${BIN}" %*\r\n`);
  else fs.symlinkSync(BIN, path.join(bin, "hookline"));
}

function announce({ agent, shown, ...call }) {
  const payload = { hook_event_name: "PreToolUse", session_id: "demo", cwd: project, ...call };
  const reply = hookline(["hook", "--agent", agent], JSON.stringify(payload));
  const { permissionDecision = "pass", permissionDecisionReason } = JSON.parse(reply || "{}").hookSpecificOutput ?? {};
  console.log(`${paint(permissionDecision === "pass" ? "green" : "red", permissionDecision)}  ${agent}: ${shown}`);
  if (permissionDecisionReason) console.log(`${paint("dim", indent(permissionDecisionReason))}\n`);
}

try {
  makeProject();
  heading("1. In a scratch project: hookline init");
  console.log(indent(hookline(["init", "--agent", "codex,claude-code", "--system-root", root])));

  heading(`2. One line in hookline.toml, then hookline trust: ${RULE}`);
  const policy = path.join(project, "hookline.toml");
  fs.writeFileSync(policy, fs.readFileSync(policy, "utf8").replace(`# ${RULE}`, RULE));
  console.log(indent(hookline(["trust", "--yes", "--system-root", root])));

  heading("3. The agents announce their tool calls, and Hookline answers");
  for (const call of CALLS) announce(call);

  heading("4. What fired: hookline log");
  console.log(indent(hookline(["log", "--system-root", root])));
  console.log("\nThe scratch project is now deleted. To use Hookline in one of your own, see docs/install.md.");
} finally {
  fs.rmSync(root, { recursive: true, force: true });
}
