import { type Dialect, present } from "../dialect.js";
import { claudeCodeEvent, claudeCodeRules, claudeCodeTimeout } from "./events.js";
import { foldClaudeCode } from "./fold.js";
import { identityOf } from "./identity.js";
import { matchClaudeCode } from "./match.js";
import { readClaudeCode } from "./read.js";
import { spillClaudeCode } from "./spill.js";

export const claudeCodeDialect: Dialect = {
  name: "claude-code",
  hasEvent: (name) => claudeCodeEvent(name) !== undefined,
  match: matchClaudeCode,
  identityOf,
  timeoutOf: ({ event, handler }) => claudeCodeTimeout(event, handler),
  isBackground: ({ handler }) => handler.type === "command" && (handler.async === true || handler.asyncRewake === true),
  read: readClaudeCode,
  fold: foldClaudeCode,

  settles({ hook_event_name: event }, { blocks, stops, permission }) {
    if (event === "PermissionRequest") return permission !== undefined;
    return claudeCodeRules(event).blocks === "first" && (blocks === true || stops === true);
  },

  deliver({ event, handler }, { exitCode, stdout, stderr }, { systemMessage, context }, options) {
    const objects = exitCode === 2;
    const said = stderr.trim() || stdout.trim();
    return {
      // From the background, even a message for the user goes to the model.
      context: present([systemMessage, context]).map((text) => spillClaudeCode(text, options)),
      feedback: objects ? [`A background ${event} hook exited with code 2: ${said}`] : [],
      systemMessages: [],
      wake: objects && handler.type === "command" && handler.asyncRewake === true,
    };
  },
};
