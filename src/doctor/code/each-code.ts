// Checks of code that several hooks may share.
import { DEFAULT_PROFILE, PROFILES } from "../agents.js";
import type { Remark } from "../rule.js";
import type { HookEntry } from "../subjects.js";
import type { Code, Ending } from "./code.js";

const AGENT_WORDS = PROFILES.flatMap(({ signs }) => signs.inScripts ?? []);
const ASKS_FOR_AGENT = new RegExp(`(?<![./])\\b(?:${AGENT_WORDS.join("|")})(?![\\w-]*/)`, "gi");

type Check = (code: Code, entry: HookEntry) => readonly Remark[] | Promise<readonly Remark[]>;

/**
 * A check of the code that serves each hook, of which the gravest remark is kept. Which branch of a shared script
 * serves which hook cannot be told, so a remark about one stands only if it is true for all of its hooks.
 */
export function eachCode(check: Check) {
  return async (entries: readonly HookEntry[]): Promise<Remark[]> => {
    const said = new Map<Code, [HookEntry, readonly Remark[]][]>();
    for (const entry of entries) {
      for (const code of entry.command?.codes ?? []) {
        const hooks = said.get(code) ?? [];
        hooks.push([entry, await check(code, entry)]);
        said.set(code, hooks);
      }
    }
    const kept = new Map<HookEntry, Remark>();
    for (const [code, hooks] of said) {
      const served = hooks.map(([entry]) => entry);
      if (servesOtherEvents(code, served)) continue;
      const places = hooks.flatMap(([, remarks]) => [...new Set(remarks.map(({ mark }) => mark?.offset))]);
      const votes = new Map<number | undefined, number>();
      for (const place of places) votes.set(place, (votes.get(place) ?? 0) + 1);
      for (const [entry, remarks] of hooks) {
        for (const remark of remarks) {
          const isForAll = votes.get(remark.mark?.offset) === hooks.length;
          if (isForAll && gravityOf(remark) > gravityOf(kept.get(entry))) kept.set(entry, remark);
        }
      }
    }
    return [...kept].map(([entry, remark]) => ({ keys: entry.commandKeys, ...remark }));
  };
}

/** A check of each way in which each hook can end. */
export function eachEnding(check: (ending: Ending, entry: HookEntry, code: Code) => Remark | undefined) {
  return eachCode((code, entry) => {
    const remarks = entry.command?.heard.includes(code)
      ? code.endings.flatMap((ending) => check(ending, entry, code) ?? [])
      : [];
    return hasOtherUses(code, entry) ? remarks.map((remark) => ({ ...remark, severity: "note" })) : remarks;
  });
}

function gravityOf(remark: Remark | undefined): number {
  return remark ? ["note", "warning", "error"].indexOf(remark.severity ?? "error") : -1;
}

/** It asks which event it has, and knows one that it is not hooked to here. */
function servesOtherEvents({ text }: Code, hooks: readonly HookEntry[]): boolean {
  const others = hooks[0]?.agent.events.names.filter((name) => hooks.every(({ event }) => event !== name)) ?? [];
  return text.includes("hook_event_name") && new RegExp(`\\b(?:${others.join("|")})\\b`).test(text);
}

/** The script has a branch for each agent or each subcommand, and which one this hook takes cannot be told. */
export function hasOtherUses(code: Code, entry: HookEntry): boolean {
  const hasSubcommand = entry.command?.launches.some(({ script, subcommand }) => subcommand && script?.code === code);
  return hasSubcommand || servesOtherAgents(code, entry);
}

export function servesOtherAgents(code: Code, { agent }: HookEntry): boolean {
  const asked = code.script ? (code.text.match(ASKS_FOR_AGENT) ?? []) : [];
  return asked.some(
    (word) => word.toLowerCase() !== agent.signs.inScripts || code.text.includes(DEFAULT_PROFILE.title),
  );
}
