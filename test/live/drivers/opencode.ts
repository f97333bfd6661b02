// Runs the real `opencode run` against a scripted model.
import fs from "node:fs";
import path from "node:path";
import { type Sandbox, writeFiles } from "../../support/sandbox.js";
import { chatModel, packageOf, promptOf, runTurn, type Tools } from "./one-turn.js";
import type { Session, SessionOptions } from "./session.js";

export interface OpenCodeOptions extends SessionOptions {
  /** With a name like `gpt-5`, `apply_patch` is offered in place of `write` and `edit`. */
  model?: string;
  config?: object;
}

const TOOLS: Tools = {
  shell: ({ shell, input }) => ({ tool: "bash", input: { command: shell, description: "A command", ...input } }),
  read: ({ read }) => ({ tool: "read", input: { filePath: read } }),
  write: ({ write, content }) => ({ tool: "write", input: { filePath: write, content } }),
  patch: ({ patch }) => ({ tool: "apply_patch", input: { patchText: patch } }),
};

const SWITCHED_OFF = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"];

export async function runOpenCode(box: Sandbox, options: OpenCodeOptions = {}): Promise<Session> {
  const { model: name = "scripted" } = options;
  const model = await chatModel(options, TOOLS);
  const provider = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${model.url}/v1`, apiKey: "scripted-key" },
    models: { [name]: { limit: { context: 100_000, output: 4000 } } },
  };
  const config = {
    model: `scripted/${name}`,
    small_model: `scripted/${name}`,
    share: "disabled",
    enabled_providers: ["scripted"],
    provider: { scripted: provider },
    ...options.config,
  };
  const projectFolder = path.join(box.project, ".opencode");
  pretendSdkIsIn(path.join(box.home, ".config/opencode"));
  if (fs.existsSync(projectFolder)) pretendSdkIsIn(projectFolder);
  const env = {
    ...Object.fromEntries(SWITCHED_OFF.map((each) => [`OPENCODE_DISABLE_${each}`, "1"])),
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
    ...options.env,
  };
  const program = packageOf("opencode", `opencode-linux-${process.arch}/bin/opencode`);
  return runTurn(box, model, [program, "run", promptOf(options)], { ...options, env });
}

/** OpenCode installs its SDK into each of its folders, and offline it takes 90 seconds to give up. */
function pretendSdkIsIn(folder: string): void {
  fs.mkdirSync(path.join(folder, "node_modules"), { recursive: true });
  writeFiles(folder, { "package-lock.json": { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } } });
}
