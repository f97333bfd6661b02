import path from "node:path";
import { type JsonObject, parseObject } from "../model/json.js";
import { type RunOptions, runProcess } from "../system/process/run.js";
import { packageFolder } from "../system/store/installation.js";
import type { NativeMove, Reception, Scene } from "./move.js";

/** What the stand-in's process gets on its standard input. */
export interface StandInScript extends Scene {
  readonly agent: string;
  /** The plugin file's text. */
  readonly source: string;
  readonly move: NativeMove;
}

/** What that process prints, on its last line. */
export interface Performance extends Reception {
  readonly printed: string;
  readonly durationMs: number;
}

/** Plays a move through a plugin without its agent, in a process that has the folder and environment given. */
export async function runStandIn(script: StandInScript, options: Pick<RunOptions, "env" | "timeoutMs" | "signal">) {
  const program = path.join(packageFolder(), "dist", "stand-in.js");
  const result = await runProcess(process.execPath, [program], {
    ...options,
    cwd: script.cwd,
    endsWithUs: true,
    stdin: JSON.stringify(script),
  });
  return { result, answer: parseObject(result.stdout.trim().split("\n").at(-1) ?? "") as Performance | undefined };
}

/** `raw` is what the plugin's handler gave back. */
export type Heard = Partial<Omit<Reception, "notices">> & { readonly raw?: unknown };

/** Loads a plugin's exports as its agent does, and gives what calls its handlers. Notices go to `console.error`. */
export type StandIn = (exports: JsonObject, scene: Scene) => Promise<(move: NativeMove) => Promise<Heard>>;

export function handlerIn<Handlers, Name extends keyof Handlers & string>(
  handlers: Partial<Handlers>,
  name: Name,
): Handlers[Name] {
  const handler = handlers[name];
  if (handler) return handler;
  throw new Error(`It has no handler for ${name}.`);
}
