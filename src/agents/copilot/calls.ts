import fs from "node:fs";
import path from "node:path";
import { attempt, UserError } from "../../model/errors.js";
import { asString, type JsonObject, objectOr } from "../../model/json.js";
import type { ToolAction, ToolCall } from "../../model/tool-call.js";
import { readRecord } from "../../system/store/read.js";
import { rootsOf } from "../../system/store/roots.js";
import type { HookProcess } from "../protocol.js";
import { facts, SERVER_LISTS } from "./facts.js";

const MOST_SEARCHED_PATHS = 200;

/**
 * Where a search looks. `paths` is a list, or one text that Copilot CLI splits where it names nothing as a whole, and
 * `path` is taken too.
 */
export function searchedBy({ input, cwd }: ToolCall): string[] {
  const named = [input.paths, input.path].flat().flatMap((each) => asString(each) || []);
  const split = (text: string) => text.split(/[\s,;"']+/).filter(Boolean);
  const paths = new Set(named.flatMap((text) => (fs.existsSync(path.resolve(cwd, text)) ? text : split(text))));
  if (paths.size > MOST_SEARCHED_PATHS) throw new UserError(`it names more than ${MOST_SEARCHED_PATHS} paths`);
  return [...paths];
}

/** Only a server's tool has a hyphen in its name. Either half may hold more, so the configured servers decide. */
export function mcpActionOf(name: string, _payload: JsonObject, { cwd, env }: HookProcess): ToolAction | undefined {
  const last = name.lastIndexOf("-");
  if (last < 1) return undefined;
  const serversIn = (file: string) => Object.keys(objectOr(attempt(() => readRecord(file))?.mcpServers));
  const files = [
    ...SERVER_LISTS.project.map((file) => path.join(cwd, file)),
    path.join(facts.folder({ roots: rootsOf(env), env }), SERVER_LISTS.user),
  ];
  const fitting = files.flatMap(serversIn).filter((each) => name.startsWith(`${each}-`));
  const server = fitting.sort((a, b) => b.length - a.length)[0] ?? name.slice(0, last);
  return { kind: "mcp", server, tool: name.slice(server.length + 1) };
}
