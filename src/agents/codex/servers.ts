import path from "node:path";
import { parse as parseToml } from "smol-toml";
import { asString, isObject, type JsonObject } from "../../model/json.js";
import { ancestorsOf, findCheckout } from "../../system/store/project.js";
import { commandOf, findTable, listIn, readConfig, type Strings, stringsIn } from "../common/server-entries.js";
import type { ServerDefinition, ServerSearch } from "../servers.js";
import { codexHome, managedFolder } from "./facts.js";

/** All that Codex passes on to a server unasked. */
const CODEX_VARIABLES = /^(?:HOME|LOGNAME|PATH|SHELL|USER|LANG|LC_ALL|TERM|TMPDIR|TZ)$/;

export function findServer(name: string, search: ServerSearch): ServerDefinition | undefined {
  const { cwd, roots, env, projectTrusted } = search;
  const ancestors = ancestorsOf(cwd);
  const inProject = projectTrusted ? ancestors.slice(0, ancestors.indexOf(findCheckout(cwd) ?? cwd) + 1).reverse() : [];
  const folders = [
    managedFolder(roots.system),
    codexHome(search),
    ...inProject.map((folder) => path.join(folder, ".codex")),
  ];
  const layers = folders
    .map((folder) => findTable(readConfig(path.join(folder, "config.toml"), parseToml), "mcp_servers", name))
    .filter(isObject);
  const entry: JsonObject = Object.assign({}, ...layers);
  if (layers.length === 0 || entry.enabled === false) return undefined;
  const merged = (key: string): Strings => Object.assign({}, ...layers.map((layer) => stringsIn(layer[key])));

  if (typeof entry.url === "string") {
    const token = env[asString(entry.bearer_token_env_var) ?? ""];
    const fromEnv = Object.entries(merged("env_http_headers")).map(([header, variable]) => [header, env[variable]]);
    const headers = {
      ...merged("http_headers"),
      ...stringsIn(Object.fromEntries(fromEnv)),
      ...(token && { Authorization: `Bearer ${token}` }),
    };
    return { transport: "http", url: entry.url, headers };
  }
  const named = listIn(entry.env_vars);
  // A server must know of `hookline test` too, or it would keep what the scenarios do.
  const inherited = Object.entries(env).filter(
    ([variable]) => CODEX_VARIABLES.test(variable) || named.includes(variable) || variable.startsWith("HOOKLINE_TEST"),
  );
  return {
    transport: "stdio",
    command: commandOf(entry, name),
    args: listIn(entry.args),
    cwd: path.resolve(cwd, asString(entry.cwd) ?? "."),
    env: { ...Object.fromEntries(inherited), ...merged("env") },
  };
}
