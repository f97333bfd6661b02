// What one policy protects or checks, and another does not.
import { shortened } from "../../model/shorten.js";
import { type Layer, writtenIn } from "../../policy/layers.js";
import type { FromLayer } from "../../policy/policy.js";
import { itemsIn, type Layered, outranks, type Section } from "../../policy/section.js";
import { RULES, type RuleId } from "./rules.js";
import { type GuardRule, type GuardSettings, guardSection, guardsIn } from "./section.js";
import { isOn } from "./switches.js";

/** From the weakest decision that a rule can have to the strictest. */
const STRICTNESS: readonly string[] = ["audit", "ask", "deny"];
const PATH_LISTS: readonly string[] = ["read_only", "secret"];
const LONGEST_QUOTED = 120;

export interface Loosening {
  /** Worded to follow "it". */
  readonly phrase: string;
  /** The file that says it, unless it lies in what is left unsaid. */
  readonly file?: string;
  /** For a new `allow` rule: its command. That may do no more than spare the agent's own permission prompt. */
  readonly allows?: string;
}

type Guards = readonly FromLayer<GuardSettings>[];

export function looseningsOf(
  known: readonly Section[],
  before: readonly Layer[],
  after: readonly Layer[],
): Loosening[] {
  const [old, now] = [guardsIn(writtenIn(before, guardSection)), guardsIn(writtenIn(after, guardSection))];
  const others = known.flatMap((section) => {
    const [was, is] = [writtenIn(before, section), writtenIn(after, section)];
    if (section.isList) return droppedEntries(section.name, was as Layered<object[]>[], is as Layered<object[]>[]);
    return section.protects ? changedKeys(section.name, was as Layered<object>[], is as Layered<object>[]) : [];
  });
  const all = [
    ...droppedItems(old, now),
    ...weakenedRules(old, now),
    ...switchedOff(old, now),
    ...exceptions(old, now),
    ...others,
  ];
  return [...new Map(all.map((each) => [each.phrase, each])).values()];
}

/** Of every list that can only refuse more. A path is the same one only if it starts at the same folder. */
function droppedItems(old: Guards, now: Guards): Loosening[] {
  const itemsOf = (guards: Guards) =>
    guards.flatMap((section) => {
      const { rule: _rule, enable: _enable, ...lists } = guardSection.beforeTrust?.(section) ?? {};
      return Object.entries(lists).flatMap(([key, items]) =>
        ((items ?? []) as string[]).map((item) => ({
          key,
          item,
          id: identityOf([key, item], PATH_LISTS.includes(key) && section.folder),
        })),
      );
    });
  const kept = new Set(itemsOf(now).map(({ id }) => id));
  return itemsOf(old)
    .filter(({ id, item }) => !kept.has(id) && !item.startsWith("!"))
    .map(({ key, item }) => ({ phrase: `drops ${shown(item)} from ${key}` }));
}

function weakenedRules(old: Guards, now: Guards): Loosening[] {
  const strictnessOf = ({ decision }: GuardRule) => STRICTNESS.indexOf(decision);
  const isKept = (rule: GuardRule) =>
    rulesIn(now).some((other) => subjectOf(other) === subjectOf(rule) && strictnessOf(other) >= strictnessOf(rule));
  return rulesIn(old)
    .filter((rule) => rule.decision !== "allow" && !isKept(rule))
    .map((rule) => ({ phrase: `drops the ${rule.decision} rule for ${shown(rule.match ?? rule.tool)}` }));
}

function switchedOff(old: Guards, now: Guards): Loosening[] {
  return (Object.keys(RULES) as RuleId[])
    .filter((id) => isOn(id, { guard: old }) && !isOn(id, { guard: now }))
    .map((id) => ({ phrase: `switches ${id} off`, file: now.findLast(({ disable }) => disable)?.policyFile }));
}

/** What is newly excepted or allowed. A `!` entry narrows only its own list, so only that of an old list counts. */
function exceptions(old: Guards, now: Guards): Loosening[] {
  const allowed = new Set(rulesIn(old).flatMap((rule) => (rule.decision === "allow" ? subjectOf(rule) : [])));
  return now.flatMap((section) => {
    const { policyFile: file, folder, not_secret = [], rule = [] } = section;
    const isOld = (key: "read_only" | "secret" | "not_secret", item: string) =>
      old.some((each) => each.folder === folder && each[key]?.includes(item));
    const narrowings = (["read_only", "secret"] as const).flatMap((key) => {
      const items = section[key] ?? [];
      const holdsOld = items.some((item) => !item.startsWith("!") && isOld(key, item) && !isElsewhere(key, item));
      return items.flatMap((item) =>
        holdsOld && item.startsWith("!") && !isOld(key, item) ? `takes ${shown(item.slice(1))} out of ${key}` : [],
      );
    });
    function isElsewhere(key: "read_only" | "secret", item: string): boolean {
      return now.some((each) => each !== section && each.folder === folder && each[key]?.includes(item));
    }
    const excepted = not_secret.flatMap((item) =>
      isOld("not_secret", item) ? [] : `adds ${shown(item)} to not_secret`,
    );
    return [
      ...[...narrowings, ...excepted].map((phrase) => ({ phrase, file })),
      ...rule
        .filter((each) => each.decision === "allow" && !allowed.has(subjectOf(each)))
        .map(({ match, tool }) => ({ phrase: `allows ${shown(match ?? tool)}`, file, allows: match })),
    ];
  });
}

function droppedEntries(
  name: string,
  was: readonly Layered<object[]>[],
  is: readonly Layered<object[]>[],
): Loosening[] {
  const entriesIn = (layers: typeof was) =>
    itemsIn(layers).map(({ layer: _layer, policyFile: _file, folder, ...entry }) => ({
      entry,
      id: identityOf(entry, folder),
    }));
  const kept = new Set(entriesIn(is).map(({ id }) => id));
  return entriesIn(was)
    .filter(({ id }) => !kept.has(id))
    .map(({ entry }) => ({ phrase: `drops or changes the [[${name}]] entry ${shown(entry)}` }));
}

/** Any other value for a key that was set, apart from a higher `max_`; and `enabled = false`. */
function changedKeys(name: string, was: readonly Layered<object>[], is: readonly Layered<object>[]): Loosening[] {
  const setterOf = (layers: typeof was, key: string) => {
    const setters = layers.filter(({ written }) => key in written);
    return setters.findLast((each) => !setters.some((other) => outranks(other, each)));
  };
  const valueIn = (layers: typeof was, key: string): unknown =>
    (setterOf(layers, key)?.written as Record<string, unknown> | undefined)?.[key] ?? (key === "enabled" || undefined);
  const keys = new Set(["enabled", ...was.flatMap(({ written }) => Object.keys(written))]);
  return [...keys].flatMap((key) => {
    const [old, now] = [valueIn(was, key), valueIn(is, key)];
    const isHigher = key.startsWith("max_") && Number(now) > Number(old);
    if (old === false || isHigher || identityOf(old) === identityOf(now)) return [];
    const phrase = now === undefined ? `drops ${name}.${key}` : `sets ${name}.${key} to ${shown(now)}`;
    return { phrase, file: setterOf(is, key)?.policyFile };
  });
}

function rulesIn(guards: Guards): GuardRule[] {
  return guards.flatMap(({ rule = [] }) => rule);
}

function subjectOf({ match, tool, args }: GuardRule): string {
  return identityOf(match, tool, args);
}

function identityOf(...values: unknown[]): string {
  return JSON.stringify(values);
}

function shown(value: unknown): string {
  return shortened(JSON.stringify(value), LONGEST_QUOTED);
}
