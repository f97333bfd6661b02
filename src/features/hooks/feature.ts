import { objectOr } from "../../model/json.js";
import type { FromLayer } from "../../policy/policy.js";
import { itemsIn, listSection, type Section } from "../../policy/section.js";
import type { Feature } from "../feature.js";
import { type HookFile, hookFileNotices, readHookFiles } from "./hook-files.js";
import { eventTypeOf, type HookEntry, hookEntry } from "./section.js";

export const hookSection: Section<HookEntry[]> = {
  ...listSection("hook", "Your own hooks, run in every agent.", hookEntry),
  merge(layers, { project, roots, asWritten }) {
    const hook = itemsIn(layers);
    const files = readHookFiles(hook, project, roots);
    const asIfTrusted = (file: HookFile) => ({ ...file, inForce: JSON.parse(file.current ?? "{}") });
    return { hook, hookFiles: asWritten ? files.map(asIfTrusted) : files };
  },
  notices: ({ hookFiles }) => hookFiles.flatMap(hookFileNotices),
};

declare module "../../policy/policy.js" {
  interface Policy {
    readonly hook: readonly FromLayer<HookEntry>[];
    /** The files that `[[hook]]` entries name. */
    readonly hookFiles: readonly HookFile[];
  }
}

export const hooks: Feature = {
  section: hookSection,
  underTest: "sandboxed",
  events({ hook: entries, hookFiles }, agent) {
    if (entries.length === 0) return [];
    const files = hookFiles.filter(({ loadedBy }) => !agent || !loadedBy.includes(agent));
    const names = [
      ...entries.flatMap(({ event }) => event ?? []),
      // The first two are for telling of a file's mistakes, even where it has no hook that can run.
      ...files.flatMap(({ inForce }) => ["SessionStart", "UserPromptSubmit", ...Object.keys(objectOr(inForce.hooks))]),
    ];
    // A prompt starts the count of a turn's continuations afresh.
    if (names.includes("Stop")) names.push("UserPromptSubmit");
    return names.flatMap((name) => eventTypeOf(name) ?? []);
  },
  // For the transcript, the count of stops and the variables that a hook leaves.
  overhears: ({ hook: entries, hookFiles }, agent) =>
    entries.some(({ file }) => !file) || hookFiles.some(({ loadedBy }) => !loadedBy.includes(agent))
      ? ["UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"]
      : [],
  load: () => import("./run-hooks.js"),
};
