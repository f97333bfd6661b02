import type { CloserLook } from "../../../effects/closer/look.js";
import type { Origin } from "../../../effects/closer/trail.js";
import type { Analysis, Run } from "../../../effects/index.js";
import { parseCommandPattern } from "../../../effects/match.js";
import { isOneOf } from "../../../effects/options.js";
import { nameOf, pathFrom, slashed } from "../../../effects/paths.js";
import { gitOptions } from "../../../effects/programs/git.js";
import { subcommandOf } from "../../../effects/subcommands.js";
import { isKnown, UNKNOWN } from "../../../effects/unknown.js";
import type { PolicySite } from "../../feature.js";
import type { GuardFinding } from "../finding.js";
import { type Authorship, authorshipOf, comparable } from "./authorship.js";
import { dropsItsOwn, removesItsOwn, servesTests } from "./tidying.js";

/** What a project's own scripts do every day, or what the history takes back. */
const ORDINARY_IN_PROJECT = "delete.uncommitted git.no-verify git.force-with-lease system.sudo shell.run-download";
const STORES = "database.destroy container.volumes cluster.delete";
const SENDS = "curl wget scp rsync nc";

/** What the closer look asks of the guard. */
export interface Judging {
  /** What the policies of the packages that these runs work in say of them. Only a closer look finds a workspace. */
  inPackages(analysis: Analysis): GuardFinding[];
  findingsIn(analysis: Analysis): Promise<GuardFinding[]>;
  /** It rests on what the call does, not on what could not be told. */
  isCertain(finding: GuardFinding): boolean;
  isLiftable(finding: GuardFinding): boolean;
}

export interface Found {
  readonly finding: GuardFinding;
  readonly origin: Origin;
}

/** The findings that count inside a script, each with its file and line, and with the decision that its author earns. */
export async function countedInScripts(
  found: readonly Found[],
  look: CloserLook,
  site: PolicySite,
  judging: Judging,
): Promise<Found[]> {
  const { analysis, texts } = look;
  const authorships = new Map<string, Authorship>();
  const counted: Found[] = [];
  // Where a delete is refused for something that it holds, its main finding is a refusal too, and gives the reason.
  const refused = new Set(
    found.flatMap(({ finding }) => (finding.isIncidental && finding.rule === "self.files" ? finding.touch : [])),
  );
  for (const { finding, origin } of found) {
    analysis.keepDeadline();
    if (!judging.isCertain(finding) || !isHarm(finding, origin, analysis)) continue;
    const { file = "", starters } = origin;
    const text = texts.get(file) ?? "";
    const lines = text.split("\n");
    const line = origin.line ?? lineOfStatement(finding, lines, analysis);
    const earlierText = lines.slice(0, (line ?? 1) - 1).join("\n");
    if (finding.rule === "database.destroy" && dropsItsOwn(finding.run, analysis, earlierText)) continue;

    const authorship = authorships.get(file) ?? (await authorshipOf(file, text, analysis, site));
    authorships.set(file, authorship);
    // Whoever edits a file does not answer for the tests and the cleaning that it already had.
    const isOldLine = authorship.committed.has(comparable(lines[(line ?? 0) - 1] ?? UNKNOWN));
    if ((!authorship.isAgents || isOldLine) && !countsInProject(finding, origin)) continue;
    // A package script is one line, in a file that changes with every new dependency.
    const isAgents = authorship.isAgents && !(isOldLine && !authorship.isUnchanged && nameOf(file) === "package.json");
    const located = { ...finding, subject: `${finding.subject} (${placeOf(file, line, site)})` };
    const asks = !isAgents && judging.isLiftable(finding) && !(finding.touch && refused.has(finding.touch));
    counted.push({ origin, finding: asks ? { ...located, decision: "ask", starters } : located });
  }
  return counted;
}

function placeOf(file: string, line: number | undefined, { project }: PolicySite): string {
  return `${pathFrom(slashed(project.root), file)}${line ? `:${line}` : ""}`;
}

/** A file of statements is classified as a whole, so the line is found by the statement's words. */
function lineOfStatement({ run }: GuardFinding, lines: readonly string[], { queries }: Analysis): number | undefined {
  const query = queries.find((each) => each.run === run);
  const words = query && [...query.verb.split(" "), ...query.targets.slice(0, 1)].map((word) => word.toLowerCase());
  return (
    (words && lines.findIndex((line) => words.every((word) => line.toLowerCase().includes(word))) + 1) || undefined
  );
}

/** A script may use a secret, and clean up after itself. */
function isHarm({ rule, touch, run }: GuardFinding, { isTest }: Origin, analysis: Analysis): boolean {
  if (rule.startsWith("secret.") || (isTest && isInUnknownRepository(rule, run))) return false;
  if (!touch) return !run || !removesItsOwn(run, analysis);
  if (touch.kind === "read") return isOneOf(run?.program, SENDS);
  const isThere = Boolean(touch.host) || !isKnown(touch.real) || analysis.disk.typeOf(touch.real) !== undefined;
  if (rule === "path.secret") return isThere && isKnown(touch.real) && !isOneOf(touch.manner, "append attributes");
  return isThere || !rule.startsWith("delete.");
}

/** It is most often a throwaway one. */
function isInUnknownRepository(rule: string, run: Run | undefined): boolean {
  const place = run && [run.cwd, ...subcommandOf("git", run.args).leading.values("-C")].join();
  return rule.startsWith("git.") && !rule.includes("push") && !isKnown(place ?? "");
}

function countsInProject(
  { rule, touch, run, source }: GuardFinding,
  { isDoubtful, handedTo, slip, starters }: Origin,
): boolean {
  if (isDoubtful || handedTo || (slip?.kind === "folder" && !slip.isSure) || isOneOf(rule, ORDINARY_IN_PROJECT))
    return false;
  if (isInUnknownRepository(rule, run)) return false;
  // `npm publish` names a deed. `rm -rf` and `pytest` name a tool, which the project's scripts may well use.
  if (rule === "guard.rule") return parseCommandPattern(source?.entry ?? "").operands.length > 0;
  if (isOneOf(rule, STORES)) return !servesTests([...starters, ...(run ? [run] : [])]);
  if (rule === "git.clean" && run) return !namesItsOutput(run);
  if (!touch) return true;
  const reinstalls = rule === "self.config" && nameOf(touch.real) === "node_modules";
  return touch.kind !== "read" && !reinstalls && (isKnown(touch.real) || rule === "path.read-only");
}

/** A project knows which of its folders are generated, whatever they are called. */
function namesItsOutput({ args }: Run): boolean {
  const { operands } = gitOptions("clean", subcommandOf("git", args).args);
  return operands.length > 0 && !operands.includes(".");
}
