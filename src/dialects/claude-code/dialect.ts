import { type Dialect, present } from "../dialect.js";
import { claudeCodeEvent, claudeCodeRules, claudeCodeTimeout } from "./events.js";
import { foldClaudeCode } from "./fold.js";
import { identityOf } from "./identity.js";
import { matchClaudeCode, subjectOf } from "./match.js";
import { readClaudeCode } from "./read.js";
import { spillClaudeCode } from "./spill.js";

export const claudeCodeDialect: Dialect = {
  name: "claude-code",
  hasEvent: (name) => claudeCodeEvent(name) !== undefined,
  subjectOf,
  match: matchClaudeCode,
  identityOf,
  timeoutOf: ({ event, handler }) => claudeCodeTimeout(event, handler),
  isBackground: ({ handler }) => handler.type === "command" && (handler.async === true || handler.asyncRewake === true),
  read: readClaudeCode,
  fold: foldClaudeCode,

  settles({ hook_event_name: event }, { blocks, stops, permission }) {
    if (event === "PermissionRequest") return permission !== undefined;
    if (event === "PostToolUse") return stops === true;
    return claudeCodeRules(event).blocks === "first" && (blocks === true || stops === true);
  },

  deliver({ event, handler }, { exitCode, stdout, stderr }, { systemMessage, context }, options) {
    const objects = exitCode === 2;
    const isJson = stdout.trimStart().startsWith("{");
    const notice = `${event} hook ran in the background and exited with code 2: ${stderr.trim() || stdout.trim()}`;
    return {
      // From the background, even a message for the user goes to the model, and plain text goes nowhere.
      context: present([systemMessage, isJson ? context : undefined]).map((text) => spillClaudeCode(text, options)),
      feedback: objects ? [spillClaudeCode(notice, options)] : [],
      systemMessages: [],
      wake: objects && handler.type === "command" && handler.asyncRewake === true,
    };
  },
};
