import type { Speech } from "../../../dialects/speech.js";
import { textsIn } from "../../../dialects/tools/fields.js";
import { type JsonObject, objectOr } from "../../../model/json.js";
import { commonInputOf, responseText } from "../../common/announce.js";
import { claudeCodeParts } from "./forms.js";
import { transcriptOf } from "./transcript.js";

export const speech: Speech = {
  isOwn: (event) => event.agent === "claude-code",
  eventNameOf: (event) => (event.type === "PostToolUse" && event.failed ? "PostToolUseFailure" : event.type),
  inputOf: (occurrence) => ({
    ...commonInputOf(occurrence),
    ...(occurrence.type === "PreCompact" && { custom_instructions: null }),
    ...(occurrence.type === "PostCompact" && { compact_summary: occurrence.summary ?? "" }),
  }),
  partsOf: claudeCodeParts,
  resultOf({ response, failed }, { tool, input }) {
    const text = responseText(response);
    if (failed) return { error: text, is_interrupt: false };
    const { file_path: filePath, content, old_string: oldString, new_string: newString } = input;
    const change = { filePath, structuredPatch: [], originalFile: null };
    const shapes = new Map<string, JsonObject>([
      ["Bash", { stdout: text, stderr: "", interrupted: false }],
      ["PowerShell", { stdout: text, stderr: "", interrupted: false }],
      ["Read", { type: "text", file: { filePath, content: text } }],
      ["Write", { ...change, type: "create", content }],
      ["Edit", { ...change, oldString, newString }],
    ]);
    return { tool_response: shapes.get(tool) ?? response ?? "" };
  },
  textOfResult(result) {
    const { file, stdout, stderr } = objectOr(result);
    if (typeof stdout !== "string") return responseText(file ?? result);
    return [stdout, ...textsIn(stderr)].filter(Boolean).join("\n");
  },
  transcriptOf,
  noFile: "",
  turnField: "prompt_id",
  stopFields: { background_tasks: [], session_crons: [] },
};
