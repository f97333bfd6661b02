import { textsIn } from "../../dialects/tools/fields.js";
import { objectOr } from "../../model/json.js";
import { handlerIn, type StandIn } from "../stand-in.js";
import type { OpenClawHooks, OpenClawHost } from "./plugin-api.js";

/** `openclaw agent --local`, in which nobody can be asked. A stop ends a turn that has had no side effects. */
export const openclawStandIn: StandIn = async (exports, { cwd, sessionId }) => {
  const { register } = objectOr(exports.default);
  if (typeof register !== "function") throw new Error("Its default export has no function called register.");
  const hooks: Partial<OpenClawHooks> = {};
  const host: OpenClawHost = {
    logger: { warn: (text) => console.error(text) },
    runtime: { agent: { resolveAgentWorkspaceDir: () => cwd } },
    on: (name, handler) => Object.assign(hooks, { [name]: handler }),
    registerAgentToolResultMiddleware: () => {},
  };
  register(host);
  const ofCall = { agentId: "main", sessionKey: "agent:main:main", sessionId };
  const ofTurn = { ...ofCall, workspaceDir: cwd, trigger: "user" };

  return async (move) => {
    if (move.type === "call") {
      const event = { toolName: move.name, params: move.input, toolCallId: crypto.randomUUID() };
      const raw = await handlerIn(hooks, "before_tool_call")(event, ofCall);
      if (raw?.block) return { outcome: "denied", reason: raw.blockReason, raw };
      const reason = raw?.requireApproval?.description;
      return { outcome: reason ? "asked" : "allowed", reason, updatedInput: raw?.params, raw };
    }
    if (move.type === "prompt") {
      const built = await handlerIn(hooks, "before_prompt_build")({ prompt: move.prompt, messages: [] }, ofTurn);
      const raw = await handlerIn(hooks, "before_agent_run")({ prompt: move.prompt }, ofTurn);
      if (raw?.outcome === "block") return { outcome: "denied", reason: raw.message, raw };
      return { context: textsIn(built?.prependContext), raw: built };
    }
    const raw = await handlerIn(hooks, "before_agent_finalize")({ lastAssistantMessage: move.lastMessage }, ofTurn);
    return raw?.action === "revise" ? { outcome: "continued", reason: raw.reason, raw } : {};
  };
};
