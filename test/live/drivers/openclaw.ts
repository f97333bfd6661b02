// Runs the real `openclaw agent --local` against a scripted model.
import path from "node:path";
import { type Sandbox, writeFiles } from "../../support/sandbox.js";
import { chatModel, NODE_24, packageOf, promptOf, runTurn, type Tools } from "./one-turn.js";
import type { Session, SessionOptions } from "./session.js";

const TOOLS: Tools = {
  shell: ({ shell, input }) => ({ tool: "exec", input: { command: shell, ...input } }),
  read: ({ read }) => ({ tool: "read", input: { path: read } }),
  write: ({ write, content }) => ({ tool: "write", input: { path: write, content } }),
  patch: ({ patch }) => ({ tool: "apply_patch", input: { input: patch } }),
};

/** The model and the workspace are added to the `openclaw.json` under test, which must be plain JSON. */
export async function runOpenClaw(box: Sandbox, options: SessionOptions = {}): Promise<Session> {
  const model = await chatModel(options, TOOLS);
  const file = path.join(box.home, ".openclaw/openclaw.json");
  const provider = {
    baseUrl: `${model.url}/v1`,
    apiKey: "scripted-key",
    api: "openai-completions",
    models: [{ id: "scripted", name: "scripted", contextWindow: 200_000, maxTokens: 4000 }],
  };
  const workspace = path.resolve(box.project, options.cwd ?? ".");
  writeFiles(box.home, {
    [file]: {
      ...(box.exists(file) && JSON.parse(box.read(file))),
      update: { checkOnStart: false },
      telemetry: { enabled: false },
      logging: { file: path.join(box.root, "openclaw.log") },
      models: { catalogRefresh: { enabled: false }, providers: { scripted: provider } },
      agents: { defaults: { model: { primary: "scripted/scripted" }, workspace, skipBootstrap: true } },
    },
  });
  const env = { OPENCLAW_NO_AUTO_UPDATE: "1", OPENCLAW_DISABLE_BONJOUR: "1", OPENCLAW_NO_RESPAWN: "1", ...options.env };
  const command = [NODE_24, packageOf("openclaw", "openclaw/openclaw.mjs"), "agent", "--local", "--agent", "main"];
  return runTurn(box, model, [...command, "--message", promptOf(options)], { ...options, env });
}
