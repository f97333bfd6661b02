import type { DialectName } from "../dialects/hook.js";
import { discover, searchOf } from "./config/list.js";
import { Session } from "./session.js";
import type { Engine, EngineOptions } from "./types.js";

/** Loads an agent's hooks for one session. A broken configuration is a warning, never a rejection. */
export async function createEngine<Agent extends DialectName>(options: EngineOptions<Agent>): Promise<Engine<Agent>> {
  const search = searchOf(options);
  options.signal?.throwIfAborted();
  const session = new Session(search, options, await discover(search));
  const close = () => {
    options.signal?.removeEventListener("abort", close);
    return session.close();
  };
  options.signal?.addEventListener("abort", close);
  if (options.signal?.aborted) await close();

  const engine: Engine<Agent> = {
    agent: options.agent,
    ...session.listing,
    dispatch: (event, input, { signal } = {}) => session.dispatch(event, input, signal) as never,
    takeDelivery: () => session.activity.take(),
    idle: () => session.idle(),
    useSkill: (name) => session.useSkill(name),
    envScript: () => session.envFiles.script(),
    async reload() {
      session.load(await discover(search));
      Object.assign(engine, session.listing);
    },
    close,
  };
  return engine;
}
