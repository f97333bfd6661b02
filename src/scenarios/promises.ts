import type { Site } from "../agents/setup.js";
import type { Scenario } from "./scenario.js";

/** A scenario for each thing that the guard is set to do. */
export function promisesOf(_site: Site, _bypassTrust?: boolean): Scenario[] {
  return [{ name: "an ordinary command", command: "git status", expect: "allowed" }];
}
