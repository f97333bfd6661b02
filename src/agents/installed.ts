import { parse } from "jsonc-parser";
import { valueAt } from "../documents/values.js";
import type { EventType } from "../model/event.js";
import { readText, statOf } from "../system/store/read.js";
import { handlersIn } from "./common/handlers.js";
import type { FilePlan } from "./plan.js";
import type { AgentSetup, SetupRequest } from "./setup.js";

/** The text of an agent's file if Hookline may have a part in it. Other files are not ours to find fault with. */
export function textNamingHookline(file: string): string | undefined {
  const text = statOf(file)?.isFile() ? readText(file) : undefined;
  return text && /hookline/i.test(text) ? text : undefined;
}

/** Which of the request's events have an entry of ours on disk. Undefined if none of the files lists entries of ours. */
export function eventsInstalled(setup: AgentSetup, request: SetupRequest): EventType[] | undefined {
  const present = new Set(
    hooksPartsOf(setup.plan(request)).flatMap(({ file, at, isOurs, isFlat }) => {
      const data: unknown = parse(textNamingHookline(file) ?? "");
      return handlersIn(valueAt(data, at), isFlat).flatMap(({ event, handler }) => (isOurs(handler) ? [event] : []));
    }),
  );
  if (present.size === 0) return undefined;
  // The entries may have been written for any supported version.
  const version = setup.versions.oldest;
  return request.events.filter((event) =>
    hooksPartsOf(setup.plan({ ...request, version, events: [event] })).every(({ groups }) =>
      Object.keys(groups).every((name) => present.has(name)),
    ),
  );
}

export function hooksPartsOf(plans: readonly FilePlan[]) {
  return plans.flatMap((plan) =>
    plan.kind === "json"
      ? plan.parts.flatMap((part) => (part.kind === "hooks" ? { ...part, file: plan.file } : []))
      : [],
  );
}
