import { readWritten } from "../../features/policy.js";
import { type Layer, policyFiles } from "../../policy/layers.js";
import { projectsDownTo } from "../../system/store/project.js";
import { distinct } from "../distinct.js";
import type { HookSurvey, Origin } from "../subjects.js";

/** Every policy file that can apply in the project, bases included, as it is written, trusted or not. */
export function writtenPolicies({ site: { project, roots }, packages }: HookSurvey): Layer[] {
  const places = [
    ...[...projectsDownTo(project), ...packages].map((each) => [each, "project"] as const),
    ...(["user", "admin"] as const).map((layer) => [project, layer] as const),
  ];
  const layers = places.flatMap(([project, layer]) =>
    readWritten(policyFiles(project, roots)[layer], { project, roots }).layers.map((each) => ({ ...each, layer })),
  );
  return distinct(layers, ({ policyFile, folder }) => `${policyFile} ${folder}`);
}

export function policyOrigin({ layer, policyFile: file, folder }: Layer, home: string): Omit<Origin, "agent"> {
  const scope = layer === "admin" ? "managed" : layer;
  const isForeign = layer === "admin" || /[\\/]node_modules[\\/]/.test(file);
  return { file, format: "toml", scope, project: folder, home, isForeign };
}
