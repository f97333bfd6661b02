import path from "node:path";
import type { Effect } from "../model/effect.js";
import type { Environment } from "../model/roots.js";
import type { ToolCall } from "../model/tool-call.js";
import type { Analysis, GitChanges } from "./analysis.js";
import { followMcpCall } from "./mcp.js";
import { fromHome, slashed } from "./paths.js";
import { searchByTool } from "./programs/search.js";
import { isKnown, known, shown, UNKNOWN } from "./unknown.js";
import { followPatch, followScript } from "./walk/actions.js";
import { Invocation } from "./walk/invocation.js";
import { follow } from "./walk/nodes.js";
import { ShellScope } from "./walk/scope.js";
import { followProgram } from "./walk/start.js";
import { type Descent, type Stream, unknownStream, Walk, type WatchedFile } from "./walk/walk.js";

export type { Analysis, GitChanges, Query, Run, Touch, UncommittedChange } from "./analysis.js";
export { runsMatching } from "./match.js";
export { type PatchedFile, parsePatch } from "./patch.js";
export { subcommandOf } from "./subcommands.js";
export type { WatchedFile } from "./walk/walk.js";

/** A feature's context fits this. */
export interface Surroundings {
  readonly roots: { readonly home: string };
  readonly project?: { readonly root: string };
  readonly env: Environment;
  readonly now?: () => number;
  /** Those in git's settings, by name. */
  readonly gitAliases?: ReadonlyMap<string, string>;
  readonly gitChanges?: GitChanges;
}

const DESCENT: Descent = { node: follow, program: followProgram, script: followScript };
const CI_PROJECT_VARIABLES = ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"];

/** `projectVariables` stand for the project's folder. Throws a `LimitError` past the limits. */
export function traceCall(
  call: ToolCall,
  { roots, env, now, project, gitAliases = new Map(), gitChanges }: Surroundings,
  projectVariables: readonly string[],
  watched: readonly WatchedFile[] = [],
  walk = new Walk(DESCENT, now),
): Analysis {
  walk.watched = watched;
  walk.gitChanges = gitChanges;
  for (const [name, text] of gitAliases) walk.aliases.set(`git ${name}`, text);
  const root = slashed(project?.root ?? call.cwd);
  const likely = new Map([...projectVariables, ...CI_PROJECT_VARIABLES].map((name) => [name, root]));
  const scope = new ShellScope(slashed(call.cwd), slashed(roots.home), { env, likely });
  const tool = { program: call.name, args: [], cwd: scope.cwd, assigned: [] };
  const output = followCall(call, new Invocation(call.name, tool, scope, walk, unknownStream));
  for (const trap of walk.traps) trap();
  const { touches, runs, queries, unparsed, runsDownload, leftOut, changesListedIn } = walk;
  // An unknown part of a path may be a variable that is empty.
  if (touches.some(({ kind, real }) => kind === "delete" && !isKnown(real))) leftOut.add("slip");
  const disk = walk.disk.asFound();
  const textOf = (file: string) => walk.texts.get(file)?.() ?? UNKNOWN;
  return {
    touches,
    runs,
    queries,
    unparsed,
    runsDownload,
    leftOut,
    changesListedIn,
    output,
    textOf,
    disk,
    keepDeadline: () => walk.keepDeadline(),
  };
}

function followCall(call: ToolCall, tool: Invocation): Stream {
  const file = "path" in call ? fromHome(call.path, tool.scope.home) : "";
  if (call.kind === "shell") return tool.script(call.shell, call.command.replaceAll(UNKNOWN, ""), [UNKNOWN]);
  if (call.kind === "search") return searchByTool(tool, { ...call, path: file || "." });
  if (call.kind === "patch") followPatch(call.patch, tool, tool.walk);
  else if (call.kind === "read") tool.read(file);
  else if (call.kind === "write" || call.kind === "edit") tool.write(file);
  else if (call.kind === "mcp") followMcpCall(call, tool);
  return unknownStream;
}

/** Every program, and the files on this machine whose paths are known. */
export function publicEffects({ runs, touches }: Analysis): Effect[] {
  const files = new Map<string, Effect>();
  for (const { kind, real, recursive, host } of touches) {
    if (!host && isKnown(real))
      files.set(`${kind} ${recursive} ${real}`, { kind, path: path.normalize(real), recursive });
  }
  const started = runs
    .filter(({ program }) => program !== "declare")
    .map(({ program, args, cwd, host }): Effect => {
      const folder = host ? undefined : known(cwd);
      return { kind: "run", program: shown(program), args: args.map(known), cwd: folder && path.normalize(folder) };
    });
  return [...started, ...files.values()];
}
