// Runs the real `gemini -p` against a scripted model, in a trusted folder.
import path from "node:path";
import { json } from "node:stream/consumers";
import { serve } from "../../support/model.js";
import { type Sandbox, writeFiles } from "../../support/sandbox.js";
import { type Model, packageOf, partOf, promptOf, runTurn, type Tools } from "./one-turn.js";
import { type Action, type AgentRequest, playerOf, type Session, type SessionOptions } from "./session.js";

const TOOLS: Tools = {
  shell: ({ shell, input }) => ({ tool: "run_shell_command", input: { command: shell, ...input } }),
  read: ({ read }) => ({ tool: "read_file", input: { file_path: read } }),
  write: ({ write, content }) => ({ tool: "write_file", input: { file_path: write, content } }),
};

/** Added to the user's settings under test, which must be plain JSON. */
const SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  security: { auth: { selectedType: "gemini-api-key" } },
};

export async function runGemini(box: Sandbox, options: SessionOptions = {}): Promise<Session> {
  const model = await geminiModel(options);
  const file = path.join(box.home, ".gemini/settings.json");
  writeFiles(box.home, { [file]: { ...(box.exists(file) && JSON.parse(box.read(file))), ...SETTINGS } });
  const env = {
    GEMINI_API_KEY: "scripted-key",
    GOOGLE_GEMINI_BASE_URL: model.url,
    GEMINI_CLI_SYSTEM_SETTINGS_PATH: path.join(box.system, "etc/gemini-cli/settings.json"),
    GEMINI_CLI_TRUST_WORKSPACE: "true",
    GEMINI_CLI_NO_RELAUNCH: "true",
    ...options.env,
  };
  const command = [process.execPath, packageOf("gemini", "@google/gemini-cli/bundle/gemini.js")];
  return runTurn(box, model, [...command, "-m", "gemini-2.5-pro", "--yolo", "-p", promptOf(options)], {
    ...options,
    env,
  });
}

async function geminiModel(options: SessionOptions): Promise<Model> {
  const play = playerOf(options);
  const requests: AgentRequest[] = [];
  const made: Action[] = [];
  const partsOf = (body) => [body.systemInstruction ?? [], body.contents].flat().flatMap(({ parts }) => parts);
  const textOf = ({ text, functionResponse }) => text ?? Object.values(functionResponse?.response ?? {}).join("\n");

  const { url } = await serve(async (incoming, response) => {
    const body = await json(incoming);
    const send = (type: string, text: string) => response.writeHead(200, { "content-type": type }).end(text);
    if (!/generateContent/i.test(incoming.url)) return send("application/json", '{"totalTokens":10}');
    const kind = body.tools?.length > 0 ? "main" : "side";
    const request: AgentRequest = { kind, text: partsOf(body).map(textOf).join("\n"), body };
    requests.push(request);
    const parts = (await play(request)).map((action) => {
      const part = partOf(action, TOOLS);
      if (typeof part === "string") return { text: part };
      made.push(action);
      return { functionCall: { name: part.tool, args: part.input ?? {} } };
    });
    const reply = JSON.stringify({
      candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 1, totalTokenCount: 11 },
    });
    return incoming.url.includes("stream")
      ? send("text/event-stream", `data: ${reply}\n\n`)
      : send("application/json", reply);
  });

  function calls() {
    const last = requests.findLast(({ kind }) => kind === "main");
    const results = last ? partsOf(last.body).filter((part) => part.functionResponse) : [];
    return made.map((action, at) => ({ action, told: results[at] && textOf(results[at]) }));
  }
  return { url, requests, calls };
}
