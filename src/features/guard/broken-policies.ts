// A policy that cannot be read may forbid anything, also where it is not the conversation's own.
import type { Analysis } from "../../effects/index.js";
import { nameOf } from "../../effects/paths.js";
import type { Verdict } from "../../model/verdict.js";
import { faultOf } from "../../policy/load.js";
import { findCheckout, POLICY_FILE } from "../../system/store/project.js";
import type { PolicySite } from "../feature.js";
import type { NearbyPolicies } from "./nearby.js";

/** The file itself can be mended, and another repository can be looked at. */
export function refusalByBrokenPolicy(
  analysis: Analysis,
  site: PolicySite,
  nearby: NearbyPolicies,
): Verdict | undefined {
  const touches = analysis.touches.filter(({ real }) => nameOf(real) !== POLICY_FILE);
  const broken = nearby.touchedBy({ ...analysis, touches }).filter((folder) => faultOf(site.policy.layersAt(folder)));
  if (broken.length === 0) return undefined;
  const changed = nearby.touchedBy({ ...analysis, runs: [], touches: touches.filter(({ kind }) => kind !== "read") });
  const folder = broken.find(
    (each) => changed.includes(each) || findCheckout(each) === findCheckout(site.project.root),
  );
  if (!folder) return undefined;
  const reason = [
    "Hookline refused this call (policy.invalid): the policy of a folder that it works in cannot be read.",
    faultOf(site.policy.layersAt(folder)),
    "Calls in that folder are refused until the file is mended. Tell the user what is wrong with it.",
  ];
  return { decision: "deny", rule: "policy.invalid", reason: reason.join("\n") };
}
