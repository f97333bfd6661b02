import path from "node:path";
import { outputOf } from "../../../agents/effects.js";
import type { Analysis, WatchedFile } from "../../../effects/index.js";
import { isWithin, slashed } from "../../../effects/paths.js";
import type { ToolCall } from "../../../model/tool-call.js";
import { isHarmless } from "../../../secrets/credentials.js";
import type { Masker } from "../../../secrets/masker.js";
import { assignmentsIn } from "../../../secrets/settings.js";
import type { PolicySite } from "../../feature.js";
import { allSecrets } from "../../masking/known-secrets.js";
import { aboutTouch, type GuardFinding } from "../finding.js";
import { isEnvFile } from "../secrets.js";
import { isIgnored, isTracked } from "./git-standing.js";

/** A search that would print a line of a secret file, unless that line plainly holds no secret. */
export async function searchFinding(
  call: ToolCall,
  { touches, runs }: Analysis,
  site: PolicySite,
): Promise<GuardFinding | undefined> {
  const trees = touches.filter(({ manner, host }) => manner === "search" && !host).map(({ real }) => real);
  if (runs.some(({ program, args }) => program === "git" && args.includes("grep")))
    trees.push(slashed(site.project.root));
  if (trees.length === 0) return undefined;
  const { files, masker } = allSecrets(site);
  const watched = files
    .map((file): WatchedFile => ({ path: slashed(file.path), lines: file.text.split(/\r?\n/) }))
    .filter((file) => trees.some((tree) => isWithin(file.path, tree)));
  const shows = (file: WatchedFile) => showsSecret(outputOf(call, site, [file]), file, masker);
  const anyOutput = watched.length > 0 ? outputOf(call, site, watched) : "";

  // Git is asked only about the files that would be shown if its answer went against them.
  for (const file of watched.filter((each) => showsSecret(anyOutput, each, masker))) {
    const [ignored, tracked] = await Promise.all([isIgnored(file.path, site), isTracked(file.path, site)]);
    if (!shows({ ...file, isIgnored: ignored, isTracked: tracked })) continue;
    const finding = aboutTouch(
      "secret.search",
      { kind: "read", path: file.path, real: file.path, recursive: false },
      site,
    );
    const name = path.basename(file.path);
    return { ...finding, detail: `For grep, add --exclude='${name}'; for ripgrep, -g '!${name}'.` };
  }
  return undefined;
}

function showsSecret(output: string, file: WatchedFile, masker: Masker): boolean {
  const prefix = `${path.basename(file.path)}:`;
  const found = output
    .split("\n")
    .flatMap((line) => (line.includes(prefix) ? line.slice(line.indexOf(prefix) + prefix.length) : []));
  const whole = new Set(file.lines);
  return found.some((line) => masker.knownIn(line).length > 0 || (whole.has(line) && !isOpenLine(line, file.path)));
}

/** The frame of a key, and in an environment file a remark or a harmless setting. */
function isOpenLine(line: string, file: string): boolean {
  if (/^\W*$|^-----[A-Z ]+-----$/.test(line)) return true;
  const [setting] = assignmentsIn(line);
  const isRemark = line.trimStart().startsWith("#") && !line.includes("=");
  return isEnvFile(file) && (isRemark || (setting !== undefined && isHarmless(setting)));
}
