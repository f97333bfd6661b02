import type { Disk } from "../../effects/disk.js";
import type { Touch } from "../../effects/index.js";
import { childOf, folded, isWithin, nameOf, slashed } from "../../effects/paths.js";
import { otelVariablesFile } from "../../log/files.js";
import { packageFolder } from "../../system/store/installation.js";
import { findCheckout, POLICY_FILE } from "../../system/store/project.js";
import type { PolicySite } from "../feature.js";
import { historyFolder } from "../history/store/layout.js";
import { aboutTouch, type GuardFinding } from "./finding.js";
import { hookFiles, isHookFile, listsOurServer, serverLists } from "./hook-files.js";
import { isLauncher, isNode, launchersOf } from "./launchers.js";
import { namedFiles } from "./named-files.js";
import type { NearbyPolicies } from "./nearby.js";
import { isGenerated, isTemporary } from "./places.js";

/** Judges file effects by whether they change Hookline or what it is told to do. */
export function selfFileJudge(
  site: PolicySite,
  disk: Disk,
  nearby: NearbyPolicies,
): (touch: Touch) => GuardFinding | undefined {
  const { roots, project } = site;
  const real = (file: string) => disk.real(slashed(file));
  // Each is worked out when a touch first needs it.
  let installed: string | undefined;
  let history: string | undefined;
  let configs: string[] | undefined;
  let scripts: string[] | undefined;

  function firstConfig(isHit: (file: string) => boolean): string | undefined {
    configs ??= [
      ...site.policy.standings.flatMap(({ file, bases }) => [file, ...bases]),
      ...hookFiles(site),
      otelVariablesFile(roots),
    ].map(slashed);
    const lists = serverLists(site).map(slashed);
    return configs.find(isHit) ?? lists.find((each) => isHit(each) && listsOurServer(each));
  }

  function firstScript(isHit: (file: string) => boolean): string | undefined {
    scripts ??= namedFiles(site);
    return scripts.find(isHit);
  }

  function firstPolicyIn(folder: string): string | undefined {
    if (!isWithin(folder, slashed(project.root)) || isGenerated(folder, site) || !disk.isFolder(folder))
      return undefined;
    const files = [folder, ...nearby.under(folder)].map((each) => childOf(slashed(each), POLICY_FILE));
    return files.find((file) => disk.typeOf(file) && findCheckout(file) === findCheckout(project.root));
  }

  /** A search of the whole home folder is not aimed at the store, and finds the same in the projects themselves. */
  function readsHistory({ real: file, recursive }: Touch): boolean {
    history ??= real(historyFolder(roots));
    return (
      isWithin(file, history) ||
      (recursive &&
        isWithin(history, file) &&
        !isWithin(real(roots.home), file) &&
        !isWithin(slashed(project.root), file))
    );
  }

  return (touch) => {
    if (touch.kind === "read" && !touch.host && readsHistory(touch)) return aboutTouch("self.history", touch, site);
    if (touch.kind === "read" || touch.host || (touch.manner === "folder" && touch.kind === "write")) return undefined;
    // In Hookline's own checkout, only what runs is protected.
    installed ??= isWithin(slashed(project.root), slashed(packageFolder()))
      ? `${packageFolder()}/dist`
      : packageFolder();
    const type = disk.typeOf(touch.real);
    const isTree = touch.recursive && (touch.kind === "delete" || touch.manner === "attributes");
    const takesTree = isTree && type !== undefined;
    // Removing a symlink cuts off what lies behind it, and changes nothing there.
    const takesLink = touch.kind === "delete" && type === "link";
    const isIn = (file: string) => isWithin(touch.real, real(file));
    const holds = (file: string) =>
      ((takesTree && isWithin(real(file), touch.real)) || (takesLink && isWithin(slashed(file), touch.path))) &&
      disk.typeOf(real(file)) !== undefined;
    const found = (rule: "self.files" | "self.config", file?: string) =>
      aboutTouch(rule, touch, site, file && slashed(file));

    if ([roots.state, roots.cache, installed].some(isIn)) return found("self.files");
    if (isLauncher(touch.path, site, disk)) return found("self.files");
    if (touch.kind === "delete" && isNode(touch.path)) return found("self.config");
    const held = (rule: "self.files" | "self.config", file: string) => ({ ...found(rule, file), isIncidental: true });
    if (holds(roots.state)) return held("self.files", roots.state);
    // Reinstalling a project's packages is ordinary, but the guard is gone meanwhile.
    if (holds(installed)) return held(nameOf(touch.real) === "node_modules" ? "self.config" : "self.files", installed);
    const launcher = takesTree && launchersOf(site).find((file) => isWithin(file, touch.path) && disk.typeOf(file));
    if (launcher) return held("self.config", launcher);

    // A file that is a symlink, as among dotfiles, goes by either name.
    const names = [touch.real, touch.path].map((each) => folded(`/${nameOf(each)}`));
    const isHit = (each: string) => (names.some((name) => folded(each).endsWith(name)) && isIn(each)) || holds(each);
    // While a base is being installed again, what it protects stays protected.
    const isBase = (each: string) => site.policy.standings.some(({ bases }) => bases.map(slashed).includes(each));
    const counts = (each: string) =>
      isHit(each) && !(takesTree && nameOf(touch.real) === "node_modules" && isBase(each));
    const isThere = isTree || type !== undefined;
    const file =
      firstConfig(counts) ??
      (isThere ? firstScript(isHit) : undefined) ??
      (touch.kind === "delete" && takesTree ? firstPolicyIn(touch.real) : undefined);
    if (file) return found("self.config", file);
    return [touch.path, touch.real].map(folded).some(isHookFile) && !isTemporary(touch.real, site)
      ? found("self.config")
      : undefined;
  };
}
