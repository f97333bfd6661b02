import fs from "node:fs";
import { pluginDataIn } from "../agents/common/variables.js";
import { isFolder } from "../dialects/config/files.js";
import type { Search } from "../dialects/config/listing.js";
import type { Dialect } from "../dialects/dialect.js";
import type { Hook, Payload } from "../dialects/hook.js";
import { attempt } from "../model/errors.js";
import type { JsonObject } from "../model/json.js";
import type { EnvFiles } from "./env-files.js";
import type { HandlerContext } from "./handlers/context.js";
import type { HostOptions } from "./types.js";

/** What all the hooks of a session are run with. */
export function sessionContextOf(
  dialect: Dialect,
  search: Search,
  host: HostOptions,
  settings: JsonObject,
): HandlerContext {
  const { cwd } = search;
  return {
    dialect,
    cwd,
    project: cwd,
    env: dialect.running.environmentOf(search, settings),
    mcp: host.mcp,
    model: host.model,
    shell: host.shell,
    allowedUrls: settings.allowedHttpHookUrls as string[] | undefined,
    allowedEnvVars: settings.httpHookAllowedEnvVars as string[] | undefined,
  };
}

/** What one hook is run with. */
export function hookContextOf(base: HandlerContext, hook: Hook, payload: Payload, envFiles: EnvFiles): HandlerContext {
  const data = pluginDataIn(hook.env);
  // A folder that cannot be made is for the hook to find out about, if it needs it.
  if (data) attempt(() => fs.mkdirSync(data, { recursive: true }));
  const envFile = () => attempt(() => envFiles.fileOf(hook.event, hook.source + hook.path));
  const { env, cwd = base.cwd, whyNoServers } = base.dialect.running.launchOf(hook, payload, envFile);
  return {
    ...base,
    env: env ? { ...base.env, ...env } : base.env,
    cwd: cwd !== base.cwd && isFolder(cwd) ? cwd : base.cwd,
    mcp: whyNoServers ? () => Promise.reject(new Error(whyNoServers)) : base.mcp,
  };
}
