import { tableAt } from "../dialects/config/files.js";
import { awaitsTrust, type Discovery, type ListedHook, type Search } from "../dialects/config/listing.js";
import { listingOf } from "../dialects/config/search.js";
import type { Dialect } from "../dialects/dialect.js";
import type { Hook, Payload } from "../dialects/hook.js";
import type { Outcome, Run } from "../dialects/outcome.js";
import { groupBy } from "../model/groups.js";
import { isObject } from "../model/json.js";
import { Activity } from "./activity.js";
import { ClosedError } from "./closed.js";
import { runSelection } from "./dispatch.js";
import { EnvFiles } from "./env-files.js";
import { hookContextOf, sessionContextOf } from "./hook-context.js";
import { selectHooks } from "./select.js";
import { saveOutput } from "./spill-file.js";
import { StopLoops } from "./stop-loops.js";
import { Turns } from "./turns.js";
import type { HostOptions } from "./types.js";

const REMEMBERED_MISSES = 256;

function configOf(dialect: Dialect, search: Search, host: HostOptions, discovery: Discovery) {
  const awaitingReview = discovery.hooks.filter(({ state, willRun }) => !willRun && awaitsTrust(state));
  return {
    byEvent: groupBy(discovery.hooks, ({ event }) => event),
    /** By event and subject, the outcomes of dispatches that can match nothing. Most dispatches are such. */
    misses: new Map<string, Outcome>(),
    listing: { ...listingOf(discovery), awaitingReview },
    context: sessionContextOf(dialect, search, host, discovery.settings),
    permissions: tableAt(discovery.settings, "permissions"),
  };
}

/** The state of one engine. */
export class EngineSession {
  readonly activity: Activity;
  readonly envFiles: EnvFiles;
  readonly #skills = new Set<string>();
  /** The places of skills' `once` hooks that have had their success. */
  readonly #spent = new Set<string>();
  readonly #turns: Turns;
  readonly #stops: StopLoops;
  #config: ReturnType<typeof configOf>;
  #isClosed = false;
  /** What the host's callbacks threw, kept for the next call that can reject with it. */
  readonly #thrown: unknown[] = [];

  constructor(
    private readonly dialect: Dialect,
    private readonly search: Search,
    private readonly host: HostOptions,
    discovery: Discovery,
  ) {
    this.activity = new Activity(dialect.running.backgroundSlots);
    this.envFiles = new EnvFiles(search.env);
    this.#turns = new Turns(dialect, search.cwd, host.session);
    this.#stops = new StopLoops(host.maxStopContinuations);
    this.#config = configOf(dialect, search, host, discovery);
  }

  get listing() {
    return this.#config.listing;
  }

  load(discovery: Discovery): void {
    this.#config = configOf(this.dialect, this.search, this.host, discovery);
  }

  useSkill(name: string): void {
    this.#skills.add(name);
    this.#config.misses.clear();
  }

  async dispatch(event: string, input: unknown, signal?: AbortSignal): Promise<Outcome> {
    const { dialect, env } = this.#config.context;
    if (this.#isClosed) throw new ClosedError("The engine is closed.");
    if (!Object.hasOwn(dialect.events, event))
      throw new TypeError(`${dialect.name} has no event ${JSON.stringify(event)}.`);
    if (!isObject(input)) throw new TypeError(`The input of ${event} must be an object.`);
    this.#turns.observe(event, input);
    this.#stops.observe(event, input);
    if (event === "CwdChanged") this.envFiles.leaveFolder();

    const key = `${event} ${dialect.subjectOf(event, input)}`;
    const miss = this.#config.misses.get(key);
    const ran = miss
      ? { ...miss, context: [], systemMessages: [], runs: [] }
      : await this.#run(this.#turns.payloadOf(event, input, this.#stops.isActive(input)), key, signal);
    const isStop = event === "Stop" || event === "SubagentStop";
    const outcome = isStop ? this.#stops.settle(ran, input, dialect.running.stopCapOf(env)) : ran;
    this.#rethrow();
    return signal?.aborted || this.#isClosed ? { ...outcome, aborted: true } : outcome;
  }

  async #run(payload: Payload, key: string, signal?: AbortSignal): Promise<Outcome> {
    const { byEvent, misses, context, permissions } = this.#config;
    const { dialect } = context;
    const { host, search, activity } = this;
    const place = { project: search.cwd, home: search.home };
    const hooks = byEvent.get(payload.hook_event_name) ?? [];
    const skillsUsed = this.#skills.size;
    const selection = await selectHooks(dialect, hooks, payload, place, (hook) => this.#whyIdle(hook as ListedHook));
    if (selection.isAlwaysEmpty) {
      const outcome = {
        ...dialect.fold(payload, [], { place }),
        runs: [],
        unmatched: Object.freeze(selection.unmatched),
      };
      if (misses.size >= REMEMBERED_MISSES) misses.clear();
      if (this.#skills.size === skillsUsed) misses.set(key, { ...outcome });
      return outcome;
    }
    return runSelection(selection, payload, {
      dialect,
      activity,
      place,
      permissions,
      canAsk: host.canAsk,
      signal: this.#isClosed ? AbortSignal.abort() : signal,
      save: (text) => saveOutput(text, String(payload.session_id), search.env),
      contextOf: (hook) => hookContextOf(context, hook, payload, this.envFiles),
      onRunStart: (run) => this.#tell(() => host.onRunStart?.(run)),
      onRunEnd: (run, hook) => this.#ended(run, hook),
      onWake: () => {
        this.#stops.wake();
        this.#tell(() => host.onWake?.());
      },
    });
  }

  #whyIdle({ willRun, reason, skill, source, path }: ListedHook): string | undefined {
    if (!willRun) return reason;
    if (skill === undefined) return undefined;
    if (!this.#skills.has(skill)) return `the skill "${skill}" has not been used`;
    return this.#spent.has(source + path) ? "it runs once, and has run" : undefined;
  }

  #ended(run: Run, { skill, handler, matcher }: Hook): void {
    // The real agent fails to remove a `once` hook whose group has no matcher.
    if (skill && handler.once && matcher && run.status === "success") this.#spent.add(run.source + run.path);
    this.#tell(() => this.host.onRunEnd?.(run));
  }

  /** A callback that throws must not cost a hook its run, or leave its process behind. */
  #tell(callback: () => void): void {
    try {
      callback();
    } catch (error) {
      if (this.#thrown.length === 0) this.#thrown.push(error);
    }
  }

  #rethrow(): void {
    if (this.#thrown.length > 0) throw this.#thrown.pop();
  }

  async idle(): Promise<void> {
    await this.activity.idle();
    this.#rethrow();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.activity.cancel();
    await this.activity.idle();
    this.envFiles.remove();
  }
}
