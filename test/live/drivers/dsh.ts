// Runs the real DeepSeek Harness, in its headless profile, against a scripted model.
import type { Sandbox } from "../../support/sandbox.js";
import { chatModel, NODE_24, packageOf, promptOf, runTurn, type Tools } from "./one-turn.js";
import type { Session, SessionOptions } from "./session.js";

const TOOLS: Tools = {
  shell: ({ shell, input }) => ({ tool: "bash", input: { command: shell, description: "A command", ...input } }),
  read: ({ read }) => ({ tool: "read", input: { file_path: read } }),
  write: ({ write, content }) => ({ tool: "write", input: { file_path: write, content } }),
};

export async function runDsh(box: Sandbox, options: SessionOptions = {}): Promise<Session> {
  const model = await chatModel(options, TOOLS);
  const env = {
    DEEPSEEK_API_KEY: "scripted-key",
    DEEPSEEK_BASE_URL: `${model.url}/v1`,
    DSH_TELEMETRY_MODE: "DISABLED",
    DSH_TELEMETRY_DISABLED: "1",
    ...options.env,
  };
  const command = [NODE_24, packageOf("dsh", "@deepseek-ai/dsh/lib/bin.js"), "--profile", "headless"];
  return runTurn(box, model, [...command, promptOf(options)], { ...options, env });
}
