// What the gate does about a weakened check. `weakening/` finds them.

import { SENT_BACK } from "../../agents/common/turn.js";
import { attempt } from "../../model/errors.js";
import type { Event } from "../../model/event.js";
import { fewOf } from "../../model/shorten.js";
import { combine, type Verdict } from "../../model/verdict.js";
import { digest } from "../../system/store/digest.js";
import { readText } from "../../system/store/read.js";
import type { Edit } from "../checks/edits/own.js";
import { hasNotedFailure } from "../checks/failures.js";
import type { FeatureContext } from "../feature.js";
import { attachFact } from "../history/changes.js";
import { maskerFor } from "../masking/known-secrets.js";
import { gateFolder, readStanding, record } from "./journal.js";
import { DEFAULT_RETRIES } from "./section.js";

const LARGEST_READ = 2 * 1024 * 1024;
const MOST_LISTED = 20;
const MOST_NAMED_TO_USER = 2;

/** `verdict` on the main agent's stop, with what follows if its edits or calls have weakened a check. */
export async function withWeakenings(
  verdict: Verdict,
  { event, edits }: { readonly event: Event; readonly edits: readonly Edit[] },
  context: FeatureContext,
): Promise<Verdict> {
  const folder = gateFolder(context.session, {});
  const standing = readStanding(folder);
  const found = [...(await describedIn(edits)), ...new Set(standing.bypasses.map((phrase) => `a command ${phrase}`))];
  if (found.length === 0) return verdict;
  const list = found.map((line) =>
    maskerFor(context)
      .mask(line)
      .replace(/\p{Cc}/gu, " "),
  );
  const entries = context.policy.before_stop;
  const maySendBack = entries.length === 0 || entries.some(({ max_retries = DEFAULT_RETRIES }) => max_retries > 0);
  const isSentBack =
    maySendBack &&
    hasNotedFailure(context.session) &&
    !standing.wasSentBackForWeakening &&
    verdict.rule !== "before_stop.unfinished";
  const key = digest(list.join("\n"));
  if (!isSentBack && (verdict.decision === "deny" || standing.toldList === key)) return verdict;

  record(folder, { step: "weakened", list: key, isSentBack });
  const summary = `${isSentBack ? "Sent back for weakening" : "This turn weakened"} the checks: ${fewOf(list, MOST_NAMED_TO_USER).join("; ")}.`;
  attachFact(event, context, { name: "weakened", summary, needsAttention: true, data: { list } });
  const told = { rule: "before_stop.weakened", notices: [`Hookline: ${summary}`] };
  if (!isSentBack) return verdict.rule === "before_stop.unfinished" ? combine(verdict, told) : combine(told, verdict);
  const reason = [
    `${verdict.decision === "deny" ? "Also" : SENT_BACK}: a check failed in this turn, and these changes make the checks ask less.`,
    fewOf(list, MOST_LISTED)
      .map((line) => `- ${line}`)
      .join("\n"),
    "Take them back and fix the cause. If the user asked for one, or it is right, keep it and tell them why.",
  ].join("\n\n");
  // That nothing new fails is no news while a weakened check may be the reason.
  const rest = verdict.rule === "before_stop.old" ? {} : verdict;
  return { ...combine(rest, { ...told, decision: "deny", reason }), rule: told.rule };
}

async function describedIn(edits: readonly Edit[]): Promise<string[]> {
  if (edits.length === 0) return [];
  const { bearsOnChecks, describeWeakening, weakeningsIn } = await import("./weakening/index.js");
  const withTexts = ({ name, path, original }: Edit) => {
    const before = original();
    if (before && before.length > LARGEST_READ) return undefined;
    return { path: name, before: before?.toString(), after: readText(path, LARGEST_READ) };
  };
  const changes = edits.map(
    (edit) => (edit.hasOriginal && bearsOnChecks(edit.name) && attempt(() => withTexts(edit))) || { path: edit.name },
  );
  return weakeningsIn(changes).map(describeWeakening);
}
