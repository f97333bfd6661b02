import type { Handler } from "../../dialects/hook.js";
import { awaitsTrust } from "../../engine/config/listing.js";
import type { Entry, Inventory } from "../../install/inspect/inventory.js";
import { shortKey } from "../../install/inspect/switch.js";
import type { Place } from "../command.js";
import { paint, shortPath, visible } from "../output.js";
import { table } from "../table.js";

const LONGEST_HANDLER = 100;

export function formatInventory({ hooks, warnings }: Inventory, place: Place): string {
  const files = new Map<string, Entry[]>();
  for (const hook of hooks) {
    const title = `${hook.agent}  ${visible(shortPath(hook.source, place))} (${hook.scope})`;
    files.set(title, [...(files.get(title) ?? []), hook]);
  }
  const running = hooks.filter(({ willRun }) => willRun).length;
  const awaits = hooks.some(({ state }) => awaitsTrust(state));
  return [
    ...[...files].map(([title, own]) => `${paint("bold", title)}\n${formatHooks(own, hooks)}`),
    ...warnings.map(formatWarning),
    hooks.length === 0
      ? "No hooks are configured here. `hookline init` sets some up."
      : `${running} of ${hooks.length} will run.${awaits ? " `hookline trust` reviews those that await trust." : ""}`,
  ].join("\n\n");
}

export function formatWarning(warning: string): string {
  return `${paint("yellow", "warning:")} ${visible(warning)}`;
}

/** What a handler does, on one line. */
export function describeHandler(handler: Handler): string {
  const characters = [...visible(wordsOf(handler).replace(/\s+/g, " "))];
  const shown = characters.slice(0, LONGEST_HANDLER).join("");
  return characters.length > LONGEST_HANDLER ? `${shown}…` : shown;
}

function formatHooks(hooks: readonly Entry[], all: readonly Entry[]): string {
  const cell = (text = "") => visible(text.replace(/\s/g, " "));
  const rows = hooks.map(({ state, willRun, event, matcher, key, handler }) => [
    "",
    paint(willRun ? "green" : "red", state),
    cell(matcher ? `${event} [${matcher}]` : event),
    ...(hooks.some((hook) => hook.key) ? [paint("dim", cell(key && shortKey(key, all)))] : []),
    handler ? describeHandler(handler) : "Hookline",
  ]);
  const lines = table(rows).split("\n");
  const note = ({ willRun, reason }: Entry) =>
    reason ? [`    ${willRun ? "" : "will not run: "}${cell(reason)}`] : [];
  return hooks.flatMap((hook, at) => [lines[at], ...note(hook)]).join("\n");
}

function wordsOf(handler: Handler): string {
  switch (handler.type) {
    case "command":
      return [handler.command, ...(handler.args ?? [])].join(" ");
    case "http":
      return `POST ${handler.url}`;
    case "mcp_tool":
      return `mcp_tool: ${handler.server}/${handler.tool}`;
    case "prompt":
    case "agent":
      return `${handler.type}: ${handler.prompt}`;
  }
}
