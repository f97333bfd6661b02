// What several rules need to know of a hook's command.
import { rowOf } from "../dialects/shape.js";
import { nodesIn } from "../shell/commands.js";
import { findCheckout } from "../system/store/project.js";
import { isTestCommand } from "./code/words.js";
import type { HookCommand, HookEntry } from "./subjects.js";

const GIT_ROOT = "$(git rev-parse --show-toplevel)";
const REFUSALS: Readonly<Record<string, string>> = {
  PreToolUse: "refuses every matching call",
  UserPromptSubmit: "refuses every prompt",
  PostToolUse: "gives the model the error after every matching call",
};

/** What the agent does once the hook has failed. Python, uv and dash exit with 2 for want of a script, which blocks. */
export function afterFailure(
  { shell, launches }: HookCommand,
  { agent, event, handler }: HookEntry,
  isFound = false,
): string {
  if (handler.async === true) return "goes on without it";
  if (agent.answers.failsClosedOn?.includes(event)) return "refuses every matching call";
  const loops = event === "Stop" && agent.events.names.includes(event) && !agent.answers.stopLimit;
  const refusal = rowOf(REFUSALS, event) ?? (loops && "is sent back to work without end");
  const runner = !isFound && (shell?.kind ?? "command") === "command" ? (launches[0]?.runner ?? "") : "";
  if (refusal && (/^(?:python[\d.]*|uv)$/.test(runner) || handler.onFailure === "block")) return refusal;
  return refusal && runner === "sh" ? `goes on without it or, where sh is dash, ${refusal}` : "goes on without it";
}

/** The command tests for its script, or passes over its failure. */
export function isOptional({ shell }: HookCommand): boolean {
  return (shell ? nodesIn(shell) : []).some(
    (node) =>
      node.kind === "choice" ||
      (node.kind === "and-or" && node.operators.includes("||")) ||
      (node.kind === "command" && isTestCommand(node)) ||
      node.kind === "expression",
  );
}

/** How a command of this agent names the project's folder. Undefined where it has no way. */
export function projectAnchorOf({ agent, source: { project } }: HookEntry): string | undefined {
  const [variable] = agent.variables.project;
  if (variable) return `$${variable}`;
  return agent.commands.shell !== "none" && (!project || findCheckout(project) === project) ? GIT_ROOT : undefined;
}
