import { yamlData } from "../../documents/yaml.js";
import type { WorkingSite } from "../../model/roots.js";
import { missing, readConfig } from "../../scenarios/players/entry.js";
import type { Unanswered } from "../../scenarios/players/player.js";
import { pluginPlayer } from "../../scenarios/players/plugin.js";
import { readText } from "../../system/store/read.js";
import { facts } from "./facts.js";
import { dshObstacle, dshPatchFile, ownRowIn } from "./setup.js";

export const player = pluginPlayer(facts.name, findPlugin);

function findPlugin(site: WorkingSite): string | Unanswered {
  const file = dshPatchFile(site);
  const row = ownRowIn(readConfig(file, yamlData));
  if (typeof row.name !== "string") return missing(facts.name, `${file} has no row for Hookline`);
  const why = dshObstacle(site);
  if (why) return { kind: "disabled", why };
  if (readText(row.name) === undefined) return missing(facts.name, `${file} names ${row.name}, which is not there`);
  return row.name;
}
