import path from "node:path";
import { AGENT_NAMES } from "../../agents/registry.js";
import { DEFAULT_PLUGIN_HOOKS } from "../../dialects/config/plugin-manifest.js";
import { readEssence } from "../../features/hooks/hook-files.js";
import { messageOf } from "../../model/errors.js";
import { objectOr } from "../../model/json.js";
import { setupOf } from "../installations.js";
import type { Detection } from "./detect.js";
import type { Proposal } from "./proposal.js";

/** An entry for each of the project's files that holds hooks of its own. */
export function detectHookFiles(root: string): Detection {
  const proposals: Proposal[] = [];
  const warnings: string[] = [];
  const files = AGENT_NAMES.flatMap((agent) => setupOf(agent).projectHooks?.file ?? []).sort();
  for (const file of [...files, DEFAULT_PLUGIN_HOOKS]) {
    try {
      if (Object.keys(objectOr(readEssence(path.join(root, file))?.hooks)).length === 0) continue;
      const summary = `The hooks in ${file} run in the other agents too, once you have trusted them.`;
      proposals.push({ summary, table: "hook", entry: { file } });
    } catch (error) {
      warnings.push(`${file} ${messageOf(error)}. Its hooks were not offered to the other agents.`);
    }
  }
  return { proposals, warnings };
}
