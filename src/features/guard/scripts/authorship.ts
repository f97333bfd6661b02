import type { Analysis } from "../../../effects/index.js";
import { nameOf, parentOf } from "../../../effects/paths.js";
import { askGit } from "../../../system/git.js";
import type { EventSite, PolicySite } from "../../feature.js";
import { GIT_TIMEOUT_MS } from "../uncommitted.js";

export interface Authorship {
  /** This conversation wrote or edited it. */
  readonly isAgents: boolean;
  readonly isUnchanged: boolean;
  /** Its lines in the last commit. */
  readonly committed: ReadonlySet<string>;
}

/** `text` is what would run. Where no history tells who changed a file, what differs from the last commit is the agent's. */
export async function authorshipOf(
  file: string,
  text: string,
  { touches }: Analysis,
  site: PolicySite | EventSite,
): Promise<Authorship> {
  const options = { cwd: parentOf(file), env: site.env, timeoutMs: GIT_TIMEOUT_MS };
  const answer = await askGit(["cat-file", "blob", `HEAD:./${nameOf(file)}`], options);
  const committed = answer.kind === "yes" ? answer.stdout.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n") : undefined;
  const isWrittenByCall = touches.some(
    ({ kind, real, manner }) => kind === "write" && real === file && manner !== "attributes",
  );
  const isUnchanged = committed === text;
  const wasChanged =
    "session" in site ? (await import("../../history/changes.js")).changedInConversation(file, site) : undefined;
  return {
    isAgents: isWrittenByCall || (wasChanged ?? !isUnchanged),
    isUnchanged,
    committed: new Set(committed?.split("\n").map(comparable)),
  };
}

/** In JSON, a line gains a comma when another is added after it. */
export function comparable(line: string): string {
  return line.trim().replace(/,$/, "");
}
