import type { AgentName } from "../../agents/registry.js";
import { awaitsTrust } from "../../dialects/config/listing.js";
import type { Handler } from "../../dialects/hook.js";
import type { Inventory, InventoryHook } from "../../install/inspect/inventory.js";
import type { PolicyHook } from "../../install/inspect/policy-hooks.js";
import { shortKey } from "../../install/inspect/switch.js";
import { titleOf, trustOf } from "../../install/installations.js";
import { groupBy } from "../../model/groups.js";
import type { WorkingSite } from "../../model/roots.js";
import { paint, shortPath, visible } from "../output.js";
import { table } from "../table.js";
import { oneLine } from "./cells.js";

const LONGEST_HANDLER = 100;

export async function formatInventory(inventory: Inventory, site: WorkingSite): Promise<string> {
  const { hooks, policyHooks, warnings } = inventory;
  const fileOf = ({ source }: { source: string }) => visible(shortPath(source, site));
  const section = (title: string, body: string) => `${paint("bold", title)}\n${body}`;
  const ofAgents = [...groupBy(hooks, (hook) => `${hook.agent}  ${fileOf(hook)} (${hook.scope})`)];
  const ofPolicies = [...groupBy(policyHooks, (hook) => `hookline  ${fileOf(hook)} (run by Hookline's entries)`)];
  return [
    ...ofAgents.map(([title, own]) => section(title, formatHooks(own, hooks))),
    ...ofPolicies.map(([title, own]) => section(title, formatPolicyHooks(own))),
    ...warnings.map(formatWarning),
    await summaryOf(inventory),
  ].join("\n\n");
}

export function formatWarning(warning: string): string {
  return `${paint("yellow", "warning:")} ${visible(warning)}`;
}

/** What a handler does, on one line. */
export function describeHandler(handler: Handler): string {
  return oneLine(wordsOf(handler), LONGEST_HANDLER);
}

async function summaryOf({ hooks, policyHooks }: Inventory): Promise<string> {
  if (hooks.length === 0) return "No agent has hooks here. `hookline init` sets some up.";
  const awaiting = new Set(hooks.filter(({ state }) => awaitsTrust(state)).map(({ agent }) => agent));
  const asking: AgentName[] = [];
  for (const agent of awaiting) if ((await trustOf(agent))?.keptBy === "hookline") asking.push(agent);
  const isForReview = asking.length < awaiting.size || policyHooks.some(({ trusted }) => !trusted);
  return [
    `${hooks.filter(({ willRun }) => willRun).length} of ${hooks.length} will run.`,
    isForReview && "`hookline trust` reviews those that await trust.",
    ...asking.map((agent) => `${titleOf(agent)} asks about this folder when you start it here.`),
  ]
    .filter(Boolean)
    .join(" ");
}

function formatHooks(hooks: readonly InventoryHook[], all: readonly InventoryHook[]): string {
  const rows = hooks.map(({ state, willRun, event, matcher, key, handler }) => [
    "",
    paint(willRun ? "green" : "red", state),
    cell(matcher ? `${event} [${matcher}]` : event),
    ...(hooks.some((hook) => hook.key) ? [paint("dim", cell(key && shortKey(key, all)))] : []),
    handler ? describeHandler(handler) : "Hookline",
  ]);
  const lines = table(rows).split("\n");
  const notes = hooks.map(({ willRun, reason }) => reason && `${willRun ? "" : "will not run: "}${cell(reason)}`);
  const [first] = notes;
  if (first && notes.length > 1 && notes.every((note) => note === first)) {
    return [...lines, `  all ${notes.length}: ${first}`].join("\n");
  }
  return lines.flatMap((line, at) => (notes[at] ? [line, `    ${notes[at]}`] : line)).join("\n");
}

function formatPolicyHooks(hooks: readonly PolicyHook[]): string {
  return table(
    hooks.map(({ trusted, event = "its own events", matcher, kind, target, leftTo = [] }) => [
      "",
      trusted ? paint("green", "trusted") : paint("red", "untrusted"),
      cell(matcher ? `${event} [${matcher}]` : event),
      oneLine(`${kind}: ${target}`, LONGEST_HANDLER) + (leftTo.length > 0 ? ` (left to ${leftTo.join(", ")})` : ""),
    ]),
  );
}

function cell(text = ""): string {
  return visible(text.replace(/\s/g, " "));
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
