// Random hooks and answers go through each real agent and through the engine, and the same must come of them.
import { isDeepStrictEqual } from "node:util";
import { describe, expect, test } from "vitest";
import { type Case, randomCases } from "./differential/cases.js";
import { playInAgent, playInEngine } from "./differential/play.js";

const SEED = Number(process.env.LIVE_SEED ?? 1);
const COUNT = Number(process.env.LIVE_CASES ?? (process.env.LIVE_LONG ? 240 : 8));
const PACK_SIZE = 10;
const SESSIONS_AT_ONCE = 5;

/** A session starts once, so each pack has room for one case of SessionStart, in its first turn. */
function packsOf(cases: Case[]): Case[][] {
  const starts = cases.filter(({ event }) => event === "SessionStart");
  const others = cases.filter((each) => !starts.includes(each));
  const count = Math.max(starts.length, Math.ceil(cases.length / PACK_SIZE));
  return Array.from({ length: count }, (_, pack) => [
    ...starts.slice(pack, pack + 1),
    ...others.filter((_, at) => at % count === pack),
  ]);
}

describe.each(["codex", "claude-code"] as const)("%s", (agent) => {
  const play = (cases: Case[], gap: number) =>
    Promise.all([playInAgent({ agent, cases, gap }), playInEngine({ agent, cases, gap })]);

  async function compare(cases: Case[]) {
    const [real, ours] = await play(cases, 0.3);
    expect(real.some(({ statuses }) => Object.keys(statuses).length > 0)).toBe(true);
    // A busy machine can reorder handlers, so a case that differs is judged alone, with more time between them.
    for (const suspect of cases.filter((_, at) => !isDeepStrictEqual(real[at], ours[at]))) {
      const [[expected], [actual]] = await play([suspect], 0.8);
      expect.soft(actual, JSON.stringify(suspect)).toEqual(expected);
    }
  }

  test(`the engine agrees on ${COUNT} random cases of seed ${SEED}`, { timeout: 1_800_000 }, async () => {
    const packs = packsOf(randomCases(agent, SEED, COUNT)).values();
    const work = async () => {
      for (const cases of packs) await compare(cases);
    };
    await Promise.all(Array.from({ length: SESSIONS_AT_ONCE }, work));
  });
});
