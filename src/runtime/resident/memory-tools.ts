import type { Tool } from "@modelcontextprotocol/server";
import { RESIDENT_SERVER } from "../../agents/resident.js";
import { requireString } from "../../dialects/tools/fields.js";
import type { PolicySite } from "../../features/feature.js";
import { maskerFor } from "../../features/masking/known-secrets.js";
import { isMemoryOn } from "../../features/memory/section.js";
import { loadPolicy } from "../../features/policy.js";
import { UserError } from "../../model/errors.js";
import type { JsonObject } from "../../model/json.js";
import { findProject } from "../../system/store/project.js";
import { rootsOf } from "../../system/store/roots.js";
import type { RespondOptions } from "../respond.js";

// Where an agent heeds them, the hints spare the user an approval for each note.
const TOOLS: Tool[] = [
  {
    name: "remember",
    description:
      "Store a note in this project's memory, for later conversations and other agents: a decision, a convention or a pitfall, in a sentence that stands alone. Never a credential.",
    inputSchema: {
      type: "object",
      properties: {
        text: { type: "string" },
        pin: { type: "boolean", description: "Give it to every conversation. Only when the user asks for that." },
      },
      required: ["text"],
    },
    annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  },
  {
    name: "recall",
    description: "Search this project's memory, its notes and its saved work, by a few words.",
    inputSchema: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
    annotations: { readOnlyHint: true, openWorldHint: false },
  },
];

/** The tools that the model is offered. */
export function memoryTools(options: RespondOptions): Tool[] {
  return isMemoryOn(siteOf(options).policy) ? TOOLS : [];
}

/** By the name that agents give it. */
export function isMemoryTool(toolName: unknown): boolean {
  return TOOLS.some(({ name }) => toolName === `mcp__${RESIDENT_SERVER}__${name}`);
}

export async function callMemoryTool(name: string, args: JsonObject = {}, options: RespondOptions): Promise<string> {
  if (!TOOLS.some((tool) => tool.name === name)) throw new UserError(`Hookline has no tool named ${name}.`);
  const site = siteOf(options);
  if (!isMemoryOn(site.policy)) throw new UserError("Memory is off: no trusted hookline.toml has [memory].");
  const { inOwnMemory } = await import("../../features/memory/owner.js");
  return inOwnMemory(site, async (news) => [...news, await answer(name, args, site)].join("\n"));
}

async function answer(name: string, args: JsonObject, site: PolicySite): Promise<string> {
  const { mask } = maskerFor(site);
  if (name === "remember") {
    const { remember } = await import("../../features/memory/remember.js");
    const { added, text, replaced } = remember(site, mask(requireString(args, "text")), { pin: args.pin === true });
    return [
      `${added ? "Stored" : "Already stored"}: ${text}`,
      ...replaced.map((old) => `It takes back: ${mask(old)}`),
    ].join("\n");
  }
  const { recall } = await import("../../features/memory/recall.js");
  const { withAge } = await import("../../features/memory/briefing.js");
  const { notes, problems } = recall(site, requireString(args, "query"));
  const found = [
    "Notes from this project's memory, which may be out of date:",
    ...notes.map((note) => `- ${mask(withAge(note, Date.now()))}`),
  ];
  return [...(notes.length > 0 ? found : ["No note matches."]), ...problems].join("\n");
}

function siteOf({ cwd, env, systemRoot }: RespondOptions): PolicySite {
  const [project, roots] = [findProject(cwd), rootsOf(env, systemRoot)];
  return { project, roots, env, policy: loadPolicy(project, roots) };
}
