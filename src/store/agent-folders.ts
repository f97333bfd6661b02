import path from "node:path";
import type { Environment, Roots } from "../model/roots.js";

// Where the agents keep the user's own configuration.

export interface Account {
  readonly roots: Pick<Roots, "home" | "config">;
  readonly env: Environment;
}

export function withHome(file: string, home: string): string {
  return ["~", "~/", "~\\"].includes(file.slice(0, 2)) ? path.join(home, file.slice(1)) : file;
}

export function dshFolder({ roots, env }: Account): string {
  return path.resolve(withHome(env.DSH_HOME?.trim() || "~/.dsh", roots.home));
}

export function geminiFolder({ roots, env }: Account): string {
  return path.resolve(env.GEMINI_CLI_HOME || roots.home, ".gemini");
}

export function hermesFolder({ roots, env }: Account): string {
  const local = process.platform === "win32" && env.LOCALAPPDATA;
  return path.resolve(
    env.HERMES_HOME?.trim() || (local ? path.join(local, "hermes") : path.join(roots.home, ".hermes")),
  );
}

export function opencodeFolder({ roots }: Account): string {
  return path.join(path.dirname(roots.config), "opencode");
}

export function openclawFolder(account: Account): string {
  const profile = account.env.OPENCLAW_PROFILE?.trim() || "default";
  const name = profile === "default" ? ".openclaw" : `.openclaw-${profile}`;
  return path.resolve(
    named(account, "OPENCLAW_STATE_DIR") ?? path.join(named(account, "OPENCLAW_HOME") ?? account.roots.home, name),
  );
}

export function openclawConfigFile(account: Account): string {
  return path.resolve(named(account, "OPENCLAW_CONFIG_PATH") ?? path.join(openclawFolder(account), "openclaw.json"));
}

function named({ env, roots }: Account, variable: string): string | undefined {
  return withHome(env[variable]?.trim() ?? "", roots.home) || undefined;
}
