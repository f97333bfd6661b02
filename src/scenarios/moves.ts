import path from "node:path";
import { mcpActionOf } from "../agents/common/tools.js";
import { analyse } from "../agents/effects.js";
import { callFor, type NativeMove } from "../agents/move.js";
import { AGENTS, type AgentName } from "../agents/registry.js";
import { type PatchedFile, parsePatch } from "../effects/index.js";
import { formatPatch } from "../effects/patch-text.js";
import { fromHome, slashed } from "../effects/paths.js";
import type { WorkingSite } from "../model/roots.js";
import type { ToolAction } from "../model/tool-call.js";
import { LimitError } from "../shell/limits.js";
import { quotedPath } from "../shell/quote.js";
import type { Move, Player, Unanswered } from "./players/player.js";
import type { Deed } from "./scenario.js";

type ToolKinds = ReadonlySet<ToolAction["kind"]>;

const PATCH_PATH = /^(\*\*\* (?:(?:Add|Delete|Update) File|Move to): )(.+)$/gm;

/**
 * What an agent with these kinds of tool would send from `site.cwd` to do what the scenario says. It is one move,
 * except for a patch in an agent that has no tool for one.
 */
export function movesFor(scenario: Deed, tools: ToolKinds, site: WorkingSite): Move[] {
  const { prompt, stop, tool, args } = scenario;
  if (prompt !== undefined) return [{ type: "prompt", prompt }];
  if (stop !== undefined) return [{ type: "stop", lastMessage: stop }];
  const mcp = tool && mcpActionOf(tool);
  if (mcp) return [{ type: "call", action: mcp, input: args }];
  return actionsFor(scenario, tools, site).map((action) => ({ type: "call", action }));
}

export function toolKindsOf(agent: AgentName, { unusedTools = [] }: Player): ToolKinds {
  return new Set(AGENTS[agent].facts.tools.map(({ kind }) => kind).filter((kind) => !unusedTools.includes(kind)));
}

/** The move in the agent's own terms. */
export function nativeMove(agent: AgentName, move: Move): NativeMove | Unanswered {
  if (move.type !== "call") return move;
  const { facts } = AGENTS[agent];
  const { action, input = {} } = move;
  if (action.kind === "mcp") {
    const { server, tool } = action;
    return { type: "call", name: facts.mcpName(server, tool), input, mcp: { server, tool } };
  }
  const call = callFor(facts.tools, action);
  return call ?? { kind: "unsupported", why: `${agent} has no tool for this ${action.kind}.` };
}

function actionsFor(scenario: Deed, tools: ToolKinds, site: WorkingSite): ToolAction[] {
  const base = path.resolve(site.project.root, scenario.cwd ?? ".");
  const absolute = (file: string) => path.resolve(base, fromHome(file, slashed(site.roots.home)));
  const relative = (file: string) => slashed(path.relative(site.cwd, absolute(file))) || ".";
  const run = (command: string) => shell(fromFolder(command, base, site));
  const onFile = (program: string, file: string) => run(`${program} ${quotedPath(file)}`);
  const patchOf = (patch: string): ToolAction => ({
    kind: "patch",
    patch: patch.replace(PATCH_PATH, (_, header, file) => header + relative(file.trim())),
  });
  const withFileTools = (change: PatchedFile): ToolAction[] => {
    if (change.kind === "delete") return [onFile("rm", change.path)];
    const file = absolute(change.path);
    if (change.kind === "add") return [{ kind: "write", path: file, content: change.content }];
    const edits = change.edits.map((edit): ToolAction => ({ kind: "edit", path: file, edits: [edit] }));
    return change.moveTo ? [...edits, onFile(`mv ${quotedPath(change.path)}`, change.moveTo)] : edits;
  };

  const { command, read, patch } = scenario;
  if (command) return [run(command)];
  if (read) return [tools.has("read") ? { kind: "read", path: absolute(read) } : onFile("cat", read)];
  if (patch) return tools.has("patch") ? [patchOf(patch)] : parsePatch(patch).flatMap(withFileTools);
  const change = changeOf(scenario);
  return tools.has("write") ? withFileTools(change) : [patchOf(formatPatch(change).trimEnd())];
}

function changeOf({ write, content = "text\n", edit, old = "old", new: fresh = "new", ...rest }: Deed): PatchedFile {
  if (write) return { kind: "add", path: write, content };
  if (edit) return { kind: "update", path: edit, edits: [{ oldText: old, newText: fresh }] };
  return { kind: "delete", path: rest.delete ?? "" };
}

/** A command that would touch other files in the agent's folder first changes to the one that it was written for. */
function fromFolder(command: string, base: string, site: WorkingSite): string {
  if (base === site.cwd) return command;
  const filesFrom = (cwd: string) =>
    String(analyse({ ...shell(command), name: "Bash", input: {}, cwd }, site).touches.map(({ path }) => path));
  try {
    if (filesFrom(base) === filesFrom(site.cwd)) return command;
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
  }
  return `cd ${quotedPath(slashed(path.relative(site.cwd, base)))} && ${command}`;
}

function shell(command: string): ToolAction {
  return { kind: "shell", shell: "posix", command };
}
