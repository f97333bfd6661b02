import path from "node:path";
import { type Run, subcommandOf } from "../../../effects/index.js";
import { messageOf } from "../../../model/errors.js";
import { askGit, git } from "../../../system/git.js";
import { readText, statOf } from "../../../system/store/read.js";
import { commitBy, siteOfRun } from "../../checks/before-command/commit.js";
import type { PolicySite } from "../../feature.js";
import { allSecrets } from "../../masking/known-secrets.js";
import { secretTest } from "../../secrets.js";
import { type GuardFinding, quoted } from "../finding.js";

/** A larger file is data that a program made, and is not searched. */
const LARGEST_SEARCHED = 16 * 1024 * 1024;
const STAGED_CHANGES = ["diff", "--cached", "--relative", "--unified=0", "--no-color", "--no-prefix"];

/** Commits that would add a secret file, or a known credential, to the repository. */
export async function commitFindings(runs: readonly Run[], site: PolicySite): Promise<GuardFinding[]> {
  for (const run of runs) {
    const { name, args } = subcommandOf(run.program, run.args);
    const checkout = run.program === "git" && name === "commit" && !args.includes("--dry-run") && siteOfRun(run, site);
    if (!checkout) continue;
    const finding = await leakIn(run, runs, checkout, site).catch(
      (error): GuardFinding => ({
        rule: "secret.commit",
        subject: "this commit",
        detail: `Hookline cannot tell what it holds: ${messageOf(error)}`,
      }),
    );
    if (finding) return [finding];
  }
  return [];
}

async function leakIn(
  run: Run,
  runs: readonly Run[],
  checkout: PolicySite,
  site: PolicySite,
): Promise<GuardFinding | undefined> {
  const place = { cwd: checkout.project.root, env: site.env };
  const { staged, pending } = await commitBy(run, runs, checkout);
  const about = (file: string, detail: string): GuardFinding => ({
    rule: "secret.commit",
    subject: quoted(file),
    detail,
  });
  const committedText = async (file: string) => {
    const answer = await askGit(["cat-file", "blob", `HEAD:./${file}`], place);
    return answer.kind === "yes" ? answer.stdout : undefined;
  };

  const isSecret = secretTest(checkout);
  for (const file of [...staged, ...pending].filter((each) => isSecret(path.join(place.cwd, each)))) {
    if ((await committedText(file)) === undefined) return about(file, "It is a secret file.");
  }

  const { masker } = allSecrets(site);
  if (masker.credentials.length === 0) return undefined;
  const added = staged.length > 0 ? addedLines(await git(STAGED_CHANGES, place)) : new Map<string, string>();
  const workingText = (file: string) => {
    const whole = path.join(place.cwd, file);
    return (statOf(whole)?.size ?? 0) > LARGEST_SEARCHED ? "" : readText(whole);
  };
  const isPending = new Set(pending);
  for (const file of [...staged, ...pending]) {
    const names = masker.knownIn((isPending.has(file) ? workingText(file) : added.get(file)) ?? "");
    const held = names.length > 0 ? masker.knownIn((await committedText(file)) ?? "") : [];
    const name = names.find((each) => !held.includes(each));
    if (name) return about(file, `It holds the value of ${name}.`);
  }
  return undefined;
}

/** The lines that a diff adds, by file. */
function addedLines(diff: string): Map<string, string> {
  const sections = diff.split(/^diff --git /m).map((section): [string, string] => {
    const [header = "", ...lines] = section.match(/^\+.*/gm) ?? [];
    return [unquoted(header.slice("+++ ".length).replace(/\t$/, "")), lines.map((line) => line.slice(1)).join("\n")];
  });
  return new Map(sections);
}

/** Git puts a name with a quote, a backslash or a control character between quotes, with escapes. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  return name.slice(1, -1).replace(/\\(.)/g, (_, letter: string) => ({ t: "\t", n: "\n", r: "\r" })[letter] ?? letter);
}
