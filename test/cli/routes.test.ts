// Other tests run the program in a process that is kept warm. Here each command also gets a process of its own.
import { expect, test } from "vitest";
import { createProgram } from "../../src/cli/program.js";
import { type Finished, sandbox, shellCall } from "../support/sandbox.js";

const PAYLOAD = { ...shellCall("git push --force"), session_id: "session" };
const SESSION = [
  "install --agent codex",
  "new keep-out --language shell",
  "trust",
  "trust --yes",
  "test --agent codex",
  "hook",
  "list",
  "run --agent codex",
  "disable nothing",
  "enable nothing",
  "explain ls",
  "allow 00000000",
  "log",
  "remember -",
  "recall force",
  "forget force",
  "history",
  "undo",
  "doctor",
  "uninstall",
  "init --agent nobody",
];

async function play(cold: boolean) {
  const box = sandbox({ "hookline.toml": "[memory]\n" });
  const options = { cold, input: JSON.stringify({ ...PAYLOAD, cwd: box.project }) };
  const steady = (text: string) =>
    text
      .replaceAll(box.root, "ROOT")
      .replace(/(allow |#)\w+|\b[\da-f]{6,}\b|[\d.:]*\d( ?m?s\b)?/g, "$1N")
      .replace(/ +/g, " ");
  const results: Record<string, Finished> = {};
  for (const line of SESSION) {
    const run = line === "hook" ? box.hook("codex", PAYLOAD, options) : box.hookline(line.split(" "), options);
    const { code, stdout, stderr } = await run;
    results[line] = { code, stdout: steady(stdout), stderr: steady(stderr) };
  }
  return results;
}

test("every command ends and prints the same, warm or in a process of its own", async () => {
  const played = SESSION.map((line) => line.split(" ")[0]);
  const names = createProgram().commands.map((command) => command.name());
  expect(names.filter((name) => !played.includes(name))).toEqual(["serve"]);

  const [warm, cold] = await Promise.all([play(false), play(true)]);
  expect(warm).toEqual(cold);
  expect(new Set(Object.values(cold).map(({ code }) => code))).toEqual(new Set([0, 1, 2]));
});
