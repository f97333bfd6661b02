// Names and shapes that the agent does not know.

import { keysOf } from "../../documents/key-path.js";
import { isObject, type JsonObject } from "../../model/json.js";
import { PROFILES } from "../agents.js";
import { narrows, switchesOff } from "../held-back.js";
import type { Edit, Remark, Rule } from "../rule.js";
import { causeOf, damageTo, diagnosed } from "../sources/diagnostics.js";
import { counterpartOf, isAnyAgentsEvent } from "../sources/events.js";
import { countHooks, isHandler, tableOf } from "../sources/groups.js";
import { valueIn } from "../sources/source.js";
import { isRespelling, nameMeant } from "../spelling.js";
import type { Source } from "../subjects.js";
import { counted, titleOf } from "../wording.js";

const missingHooksWrapper: Rule = {
  id: "missing-hooks-wrapper",
  severity: "error",
  summary: "Events stand at the top of the file instead of under `hooks`.",
  file(source) {
    const { keys, events } = tableOf(source);
    const [first] = Object.keys(events);
    if (keys.length > 0 || !first || !isObject(source.data)) return undefined;
    const others = Object.entries(source.data).filter(([key]) => !(key in events));
    return {
      offset: source.find([first])?.key?.start,
      message: `${titleOf(source)} looks for events under "hooks", so it runs none of this file's ${counted(countHooks(source), "hook")}.`,
      fix: 'Put the events inside "hooks": { … }.',
      edits:
        "hooks" in source.data ? [] : [{ kind: "set", keys, value: { ...Object.fromEntries(others), hooks: events } }],
    };
  },
};

const flatShape: Rule = {
  id: "flat-shape",
  severity: "error",
  summary: "A handler stands where a list of groups, each with its own `hooks` list, belongs.",
  file(source) {
    const { keys: table, events } = tableOf(source);
    if (source.agent.events.isFlat) return undefined;
    return Object.entries(events).flatMap(([event, value]): Remark[] => {
      const keys = [...table, event];
      if (isObject(value) && (isHandler(value) || "hooks" in value))
        return [flatRemark(source, keys, [groupFor(value)])];
      if (!Array.isArray(value))
        return isObject(value) && source.agent.events.names.includes(event) ? [flatRemark(source, keys)] : [];
      return value.flatMap((item, at) =>
        isObject(item) && isHandler(item) ? flatRemark(source, [...keys, at], groupFor(item)) : [],
      );
    });
  },
};

const unknownEvent: Rule = {
  id: "unknown-event",
  severity: "error",
  summary: "The agent has no event of this name.",
  file(source) {
    const { keys: table, events } = tableOf(source);
    return Object.keys(events).flatMap((event): Remark[] => {
      const keys = [...table, event];
      const meant = eventMeant(event, source);
      if (!isUnknownEvent(event, source, meant)) return [];
      const isSure = meant && isRespelling(event, meant) && !(meant in events);
      const isEmpty = Array.isArray(events[event]) && events[event].length === 0;
      return [
        {
          keys,
          onKey: true,
          severity: isEmpty ? "note" : undefined,
          message: `${titleOf(source)} has no event "${event}", so these hooks never run.`,
          fix: meant
            ? `Write "${meant}".`
            : `Use one of its events, such as ${counterpartOf("PreToolUse", source.agent)}.`,
          edits: isSure ? [{ kind: "rename", keys, name: meant }] : [],
        },
      ];
    });
  },
};

const handlerTypeUnsupported: Rule = {
  id: "handler-type-unsupported",
  severity: "error",
  summary: "The agent does not run this type of handler on this event.",
  file: (source) =>
    diagnosed(source, "unsupported-type").map((fault) => ({
      keys: keysOf(fault.path),
      message: `${causeOf(fault)} ${titleOf(source)} never starts this one.`,
      fix: "Use a command hook.",
    })),
};

/** The keys that change what runs and when. */
const DECISIVE_FIELDS = ["args", "shell"];
const FIELDS = ["matcher", ...PROFILES.flatMap(({ handlers }) => handlers.options ?? [])];
/** The length of the path to a key of a group: `hooks`, the event, the index, the key. */
const IN_GROUP = 4;

const unknownField: Rule = {
  id: "unknown-field",
  severity: "note",
  summary: "The agent ignores this key. A warning if it is a misspelling, or would have changed what runs.",
  file: (source) =>
    diagnosed(source, "unknown-key").flatMap(({ path, damage }): Remark[] => {
      const keys = keysOf(path);
      const [name, parent] = [String(keys.at(-1)), valueIn(source, keys.slice(0, -1))];
      if (
        damage !== "ignored" ||
        name === "once" ||
        !isObject(parent) ||
        (keys.length === IN_GROUP && isHandler(parent))
      )
        return [];
      const meant = FIELDS.includes(name) ? undefined : nameMeant(name, FIELDS);
      const isMisplaced = keys.length === IN_GROUP ? FIELDS.includes(name) : name === "matcher";
      const isOff = switchesOff(name, parent[name]);
      const instead = isOff
        ? "To switch the hook off, remove the hook."
        : narrows(name)
          ? "Narrow it by the matcher, or inside the hook."
          : "Remove it.";
      const advice = isMisplaced ? `Move it to the ${name === "matcher" ? "group" : "handler"}.` : instead;
      return [
        {
          keys,
          onKey: true,
          severity:
            meant || isMisplaced || isOff || narrows(name) || DECISIVE_FIELDS.includes(name) ? "warning" : undefined,
          message: `${titleOf(source)} ignores "${name}" here, and runs the hook as if it were not written.`,
          fix: meant ? `Write "${meant}".` : advice,
          edits:
            meant && isRespelling(name, meant) && !(meant in parent) ? [{ kind: "rename", keys, name: meant }] : [],
        },
      ];
    }),
};

export const STRUCTURE_RULES = [missingHooksWrapper, flatShape, unknownEvent, handlerTypeUnsupported, unknownField];

function flatRemark(source: Source, keys: Remark["keys"] & {}, value?: unknown): Remark {
  const isKnown = source.agent.events.names.includes(String(keys[1]));
  const isFatal = source.diagnostics.some(
    ({ damage, path }) => (damage === "file" || damage === "startup") && `${keysOf(path)},`.startsWith(`${keys},`),
  );
  const edits: Edit[] = isKnown && value ? [{ kind: "set", keys, value }] : [];
  return {
    keys,
    message: `An event takes a list of groups, each with its own "hooks" list. ${isFatal ? damageTo(source, [...keys, 0]) : `${titleOf(source)} never runs this hook.`}`,
    fix: 'Write [{ "hooks": [{ "type": "command", … }] }].',
    edits,
  };
}

function groupFor(value: JsonObject): JsonObject {
  if (!isHandler(value)) return value;
  const { matcher, ...handler } = value;
  return { matcher, hooks: [{ ...("command" in handler && { type: "command" }), ...handler }] };
}

function isUnknownEvent(event: string, source: Source, meant: string | undefined): boolean {
  const { names, otherKeys, hasMore } = source.agent.events;
  if (names.includes(event) || otherKeys?.includes(event)) return false;
  if (hasMore) return isAnyAgentsEvent(event) || meant !== undefined;
  if (source.format !== "toml" || !source.agent.dialect) return true;
  return diagnosed(source, "unknown-event").some(({ path }) => keysOf(path)[1] === event);
}

function eventMeant(event: string, { agent }: Source): string | undefined {
  if (isAnyAgentsEvent(event)) return counterpartOf(event, agent);
  return nameMeant(event, agent.events.names) ?? nameMeant(event.replace(/^on/i, ""), agent.events.names);
}
