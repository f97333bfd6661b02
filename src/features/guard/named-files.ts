import { fromHome, resolved, slashed } from "../../effects/paths.js";
import { asString, objectOr } from "../../model/json.js";
import type { PolicySite } from "../feature.js";
import { commandEntries, handlersIn, scriptsAmong, wordsOf } from "../policy-commands.js";

/** The files of hooks and the modules that the policy names, and the scripts that its commands, or theirs, start. */
export function namedFiles({ policy, project, roots }: PolicySite): string[] {
  const scriptsOf = (entry: unknown, pluginRoot?: string) =>
    scriptsAmong(wordsOf(entry, pluginRoot)).filter((word) => /[./]/.test(word));
  const from = (folder: string, files: readonly string[]) =>
    files.map((file) => resolved(slashed(folder), fromHome(file, slashed(roots.home))));
  return [
    ...commandEntries(policy).flatMap((entry) =>
      from(asString(objectOr(entry).folder) ?? project.root, scriptsOf(entry)),
    ),
    ...policy.hook.flatMap(({ module, folder }) => from(folder, module ? [module] : [])),
    ...policy.hookFiles.flatMap((file) =>
      from(file.folder, [slashed(file.path), ...handlersIn(file).flatMap((each) => scriptsOf(each, file.pluginRoot))]),
    ),
  ];
}
