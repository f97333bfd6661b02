import type { Analysis, Touch } from "../../../effects/index.js";
import { childOf, parentOf } from "../../../effects/paths.js";
import { attempt } from "../../../model/errors.js";
import type { ToolCall } from "../../../model/tool-call.js";
import { isHarmless } from "../../../secrets/credentials.js";
import { looksGenerated } from "../../../secrets/looks.js";
import { placeholderFor } from "../../../secrets/placeholder.js";
import { assignmentsIn } from "../../../secrets/settings.js";
import { readSecretFile } from "../../masking/known-secrets.js";
import type { GuardFinding } from "../finding.js";
import { isEnvFile, isEnvTemplate } from "../secrets.js";

const MOST_KEYS = 100;

/** Lets an environment file be made from its template, and answers a read of one with its keys. */
export function easeEnvFile(finding: GuardFinding, call: ToolCall, analysis: Analysis): GuardFinding | undefined {
  const { rule, touch, source } = finding;
  if (rule !== "path.secret" || !touch || touch.host || !isEnvFile(touch.path)) return finding;
  const isMissing = !analysis.disk.typeOf(touch.path);
  if (isMissing) return !source && isMadeFromTemplate(touch, call, analysis) ? undefined : finding;
  return touch.kind === "read" ? { ...finding, detail: keysOf(touch.real, source === undefined) } : finding;
}

/** The call copies a template to it, or writes it whole with keys that a template beside it has. */
function isMadeFromTemplate({ path: file }: Touch, call: ToolCall, { touches, disk, textOf }: Analysis): boolean {
  const exists = (template: string) => isEnvTemplate(template) && disk.typeOf(disk.real(template)) === "file";
  const first = touches.find((touch) => touch.path === file);
  if (first?.kind !== "write") return false;
  if (call.kind === "shell" && touches.some(({ kind, path }) => kind === "read" && exists(path))) return true;

  const keysIn = (text: string) => assignmentsIn(text).map(({ name }) => name);
  const folder = parentOf(file);
  const templates = disk
    .names(folder)
    .map((name) => childOf(folder, name))
    .filter(exists);
  const offered = new Set(templates.flatMap((template) => keysIn(envTextOf(template))));
  const keys = keysIn(call.kind === "write" ? call.content : textOf(first.real));
  return keys.length > 0 && keys.every((key) => offered.has(key));
}

/** What the policy itself calls secret shows no value at all. */
function keysOf(file: string, showsHarmless: boolean): string | undefined {
  // A line of a key or a token that ends in `=` reads as a setting too.
  const settings = assignmentsIn(envTextOf(file).replace(/-----BEGIN (?:(?!-----END)[\s\S])*/g, "")).filter(
    ({ name, isComment, text }) =>
      !isComment && text.includes("=") && /^(?:[A-Z\d_]+|[a-z\d_.-]+)$/.test(name) && !looksGenerated(name),
  );
  const lines = settings.slice(0, MOST_KEYS).map(({ name, value }) => {
    const isShown = value === "" || (showsHarmless && isHarmless({ name, value }));
    return `${name}=${isShown ? value : placeholderFor(name)}`;
  });
  const more = settings.length > MOST_KEYS ? [`… and ${settings.length - MOST_KEYS} more`] : [];
  return lines.length > 0
    ? ["Its keys, without any value that could be a credential:", ...lines, ...more].join("\n")
    : undefined;
}

export function envTextOf(file: string): string {
  return attempt(() => readSecretFile(file)) ?? "";
}
