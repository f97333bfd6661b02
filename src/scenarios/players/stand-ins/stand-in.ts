import type { JsonObject } from "../../../model/json.js";
import type { NativeMove } from "../entry.js";
import type { Reading } from "../player.js";

export type PluginAgent = "opencode" | "dsh" | "openclaw";

export interface Scene {
  readonly cwd: string;
  readonly sessionId: string;
}

/** What the stand-in's process gets on its standard input. */
export interface Script extends Scene {
  readonly agent: PluginAgent;
  readonly file: string;
  readonly move: NativeMove;
}

/** `raw` is what the plugin's handler gave back. */
export type Heard = Partial<Omit<Reading, "notices">> & { readonly raw?: unknown };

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
