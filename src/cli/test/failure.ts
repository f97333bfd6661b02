import path from "node:path";
import type { NativeMove } from "../../agents/move.js";
import type { Play } from "../../scenarios/play.js";
import type { Result } from "../../scenarios/run.js";
import type { Place } from "../command.js";
import { shortPath, visible } from "../output.js";
import { formatTrial, labelled } from "../views/run.js";

/** Why a scenario failed in one agent: what was sent, what each hook did with it, and what the agent made of that. */
export function explainFailure({ why = "", plays }: Result, place: Place): string {
  const last = plays.at(-1);
  if (!last?.sent || !(last.trial || last.entry)) return visible(why);
  const passedAtRoot = plays.length > 1 ? " It passed from the root." : "";
  const folder = path.relative(place.project.root, last.folder);
  return [
    visible(why + passedAtRoot),
    labelled(`sent from ${folder ? `${visible(folder)}/` : "the root"}`, describeMove(last.sent))
      .join("")
      .trimStart(),
    last.trial ? formatTrial(last.trial, last.event, place).replaceAll("\n\n", "\n") : formatEntry(last, place),
  ].join("\n");
}

function formatEntry({ event, outcome, reason, context, notices, entry }: Play, place: Place): string {
  return [
    `${event}: ${outcome}`,
    ...labelled("reason", reason),
    ...labelled("context", ...context),
    ...labelled("notice", ...notices),
    `answered  ${visible(shortPath(entry?.file ?? "", place))}`,
    ...labelled("printed", entry?.printed || "nothing"),
  ].join("\n");
}

function describeMove(move: NativeMove): string {
  if (move.type === "call") return `${move.name} ${JSON.stringify(move.input)}`;
  return `${move.type} ${JSON.stringify(move.type === "prompt" ? move.prompt : move.lastMessage)}`;
}
