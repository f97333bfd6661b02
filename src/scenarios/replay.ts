// Judges the logged calls again under a draft policy. Nothing is run, stored or trusted.

import { mcpActionOf } from "../agents/common/tools.js";
import type { PolicySite } from "../features/feature.js";
import { auditedIn } from "../features/guard/audit.js";
import { judge } from "../features/guard/judge.js";
import { hasAudits } from "../features/guard/own-rules.js";
import { RULES } from "../features/guard/rules.js";
import { guardSection } from "../features/guard/section.js";
import { isOn } from "../features/guard/switches.js";
import type { LogEntry, LoggedCall } from "../log/entry.js";
import { stoppedIn } from "../log/stopped.js";
import { parseObject } from "../model/json.js";
import type { ToolCall } from "../model/tool-call.js";
import type { Decision } from "../model/verdict.js";
import type { Policy } from "../policy/policy.js";
import { neutralName, patchFrom } from "./from-log.js";

/** A log repeats its calls, so this many judgements are kept. */
const MOST_REMEMBERED = 5000;
/** These refusals say nothing of what the guard's rules would have made of the call. */
const NOT_BY_RULES = /^(?:policy\.invalid|guard\.failed|self\.transcript)$/;
/** The log does not hold what was searched for. */
const NOTHING_SECRET = "text that no secret file holds";

interface Treatment<Other = never> {
  readonly outcome: Decision | "pass" | "audit" | Other;
  readonly rule?: string;
}

export interface Change {
  /** `lifted`: it was stopped, and the user let it through. */
  readonly before: Treatment<"lifted">["outcome"];
  readonly after: Treatment["outcome"];
  /** The draft's rule, or the one that no longer applies. */
  readonly rule?: string;
  /** How often this call was made. `entry` is the last time. */
  readonly count: number;
  readonly entry: LogEntry;
}

export interface Replay {
  readonly judged: number;
  /** Calls of which the log holds only the start. */
  readonly skipped: number;
  readonly changed: number;
  /** The last `limit` different calls. */
  readonly changes: readonly Change[];
}

/** `site` has the policy in force. */
export async function replay(
  entries: Iterable<LogEntry>,
  draft: Policy,
  site: PolicySite,
  limit: number,
): Promise<Replay> {
  const counts = { judged: 0, skipped: 0, changed: 0 };
  const [underDraft, underPresent] = [rememberingJudge({ ...site, policy: draft }), rememberingJudge(site)];
  const changes = new Map<string, Change>();
  for (const entry of entries) {
    const { call, branch } = entry;
    if (entry.event !== "PreToolUse" || entry.background || !call || NOT_BY_RULES.test(entry.rule ?? "")) continue;
    const isCut = call.subject.endsWith("…");
    counts[isCut ? "skipped" : "judged"]++;
    if (isCut) continue;
    const [before, after] = [loggedTreatment(entry), await underDraft(call, branch)];
    const isStopped = after.outcome === "deny" || after.outcome === "ask";
    if (before.outcome === after.outcome || (before.outcome === "lifted" && isStopped)) continue;
    if (after.outcome === "pass" && restsOnUnloggedText(call, before.rule, draft)) continue;
    // If the very policy that judged it then now agrees with the draft, what has changed is the project's files.
    if (entry.policy === site.policy.digest && (await underPresent(call, branch)).outcome === after.outcome) continue;

    counts.changed++;
    const key = JSON.stringify([before.outcome, after, call.tool, call.subject]);
    const count = (changes.get(key)?.count ?? 0) + 1;
    changes.delete(key);
    changes.set(key, { before: before.outcome, after: after.outcome, rule: after.rule ?? before.rule, count, entry });
    const [oldest = key] = changes.keys();
    if (changes.size > Math.max(limit, MOST_REMEMBERED)) changes.delete(oldest);
  }
  return { ...counts, changes: [...changes.values()].slice(Math.max(0, changes.size - limit)) };
}

/** The log holds neither what a tool searched for nor what it wrote, so such a refusal stands while its rule is on. */
function restsOnUnloggedText({ kind }: LoggedCall, rule: string | undefined, draft: Policy): boolean {
  return kind !== "shell" && (rule === "secret.search" || rule === "secret.placeholder") && isOn(rule, draft);
}

/** What the guard alone said. Another feature's refusal is no part of a replay. */
function loggedTreatment(entry: LogEntry): Treatment<"lifted"> {
  const { verdict, feature, rule = "", audited } = entry;
  const isGuards = feature ? feature === guardSection.name : Object.hasOwn(RULES, rule) || rule === "guard.rule";
  if (!isGuards) return audited ? { outcome: "audit", rule: audited.join(", ") } : { outcome: "pass" };
  return { outcome: verdict === "pass" ? "lifted" : (stoppedIn(entry)?.ruled ?? verdict), rule };
}

function rememberingJudge(site: PolicySite): (call: LoggedCall, branch: string | undefined) => Promise<Treatment> {
  const remembered = new Map<string, Treatment>();
  return async (call, branch) => {
    const key = JSON.stringify([call, branch]);
    const treatment = remembered.get(key) ?? (await treat(callFrom(call), { ...site, pastBranch: branch }));
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    remembered.set(key, treatment);
    return treatment;
  };
}

async function treat(call: ToolCall, site: PolicySite): Promise<Treatment> {
  const { decision, rule } = (await judge(call, site)).verdict;
  if (decision) return { outcome: decision, rule };
  const audited = hasAudits(site.policy) ? await auditedIn(call, site) : [];
  return audited.length > 0 ? { outcome: "audit", rule: audited.join(", ") } : { outcome: "pass" };
}

/** The log holds no file's contents, so a write is taken as empty. */
function callFrom({ kind, tool: name, subject, cwd, shell = "posix" }: LoggedCall): ToolCall {
  const onPath = { name, cwd, path: subject, input: { file_path: subject } };
  switch (kind) {
    case "shell":
      return { kind, name, cwd, shell, command: subject, input: { command: subject } };
    case "patch":
      return { kind, name, cwd, patch: patchFrom(subject), input: {} };
    case "read":
    case "list":
      return { kind, ...onPath };
    case "search":
      return { kind, ...onPath, pattern: NOTHING_SECRET };
    case "write":
      return { kind, ...onPath, content: "" };
    case "edit":
      return { kind, ...onPath, edits: [] };
    default: {
      const action = kind === "mcp" ? mcpActionOf(neutralName(name)) : undefined;
      return { ...(action ?? { kind: "other" }), name, cwd, input: parseObject(subject) ?? {} };
    }
  }
}
