import path from "node:path";
import { yamlData } from "../../documents/yaml.js";
import { attempt, UserError } from "../../model/errors.js";
import { isObject, type JsonObject, objectOr } from "../../model/json.js";
import type { Site } from "../../model/roots.js";
import { readText } from "../../system/store/read.js";
import { listOf } from "../common/handlers.js";
import { type LoaderParts, loaderPlan, loaderSetup, WHEN_REQUIRED } from "../common/loader.js";
import type { OwnFilePlan } from "../plan.js";
import type { AgentSetup, InstallFlags } from "../setup.js";
import { dshFolder } from "./facts.js";

export const DSH_ROW_ID = "hookline";

// A plugin that throws would keep the harness from starting.
const LOADER: LoaderParts = {
  agent: "dsh",
  exports: `export const name = "hookline";

export function apply(host) {
  try {
    connect(host);
  } catch (error) {
    console.error(warningFor(error));
    ${WHEN_REQUIRED}
  }
}`,
  refuse: `host.on("tools/pre-execute", async () => ({ kind: "deny", reason: REFUSAL }), { prepend: true });`,
};

export const dshSetup: AgentSetup = {
  scopes: ["user"],
  tested: "live",
  versions: { oldest: "0.1.0", asks: ["dsh", "--version"] },
  homeVariables: ["DSH_HOME"],
  caveats: {
    ask: "Only its web interface can ask you, and not for a subagent. Elsewhere `ask` becomes a refusal, which `hookline allow` lifts once.",
  },
  signs: (site) => ({ programs: [], paths: [dshFolder(site)] }),
  plan(request) {
    const loader = dshLoader(request, request.flags);
    const item = { insert: [{ id: DSH_ROW_ID, name: loader.file }] };
    return [loader, { kind: "yaml", file: dshPatchFile(request), lists: [{ at: [], item, isOurs }] }];
  },
  ...loaderSetup(LOADER),
  obstacle: dshObstacle,
};

function dshLoader(site: Site, flags: InstallFlags): OwnFilePlan {
  return loaderPlan(path.join(dshFolder(site), "hookline.mjs"), LOADER, flags);
}

/** It applies to every profile. */
export function dshPatchFile(site: Site): string {
  return path.join(dshFolder(site), "cordis.patch.yml");
}

/** A later patch that names the row changes it. */
export function ownRowIn(patches: unknown): JsonObject {
  const rows = listOf(patches).flatMap((patch) => listOf(objectOr(patch).insert ?? [patch]).map(objectOr));
  return Object.assign({}, ...rows.filter(({ id }) => id === DSH_ROW_ID));
}

export function dshObstacle(site: Site): string | undefined {
  const file = dshPatchFile(site);
  const { disabled } = ownRowIn(attempt(() => yamlData(readText(file) ?? "")));
  return disabled === true ? `The row ${DSH_ROW_ID} is disabled in ${file}.` : undefined;
}

function isOurs({ insert }: JsonObject): boolean {
  const rows = listOf(insert);
  if (!rows.some((row) => isObject(row) && row.id === DSH_ROW_ID)) return false;
  // Passing over it would double the row or, on uninstalling, leave one that keeps the harness from starting.
  if (rows.length > 1)
    throw new UserError(`the row ${DSH_ROW_ID} shares its \`- insert:\` with other rows; give those one of their own`);
  return true;
}
