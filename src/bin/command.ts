import type * as Cli from "../cli/main.js";
import { withOwnCache } from "./own-cache.js";

/** Runs a command that a person types. Gives the exit code. */
export function runCommand(args: readonly string[]): Promise<number> {
  return withOwnCache(async (chunks) => (await (chunks.require("./cli.cjs") as Promise<typeof Cli>)).main(args));
}
