import fs from "node:fs";
import { parseCodexJson, parseCodexToml } from "../dialects/codex/config.js";
import { realPathOf } from "../engine/config/files.js";
import { type Change, Draft } from "../install/draft.js";
import type { Visit } from "../install/trust/visit.js";
import { checkSource } from "./check.js";
import { scriptReader } from "./code/scripts.js";
import type { Examination } from "./examine.js";
import type { Edit, Rule } from "./rule.js";
import { applyEdits } from "./sources/edits.js";
import { type Source, sourceOf } from "./sources/source.js";

/** One fix may uncover the next, and two may touch one string. */
const MOST_ROUNDS = 50;

export interface Fixed {
  readonly changes: readonly Change[];
  readonly madeExecutable: readonly string[];
  /** How many of Codex's hooks are new to it, or no longer what it may have trusted. */
  readonly awaitingTrust: number;
}

/** Makes every edit that the findings offer, until none is left. The files are written all together or not at all. */
export async function fixAll({ sources, findings }: Examination, rules: readonly Rule[], visit: Visit): Promise<Fixed> {
  const draft = new Draft(visit);
  const scripts = new Set<string>();
  let awaitingTrust = 0;
  // What mends a file for one agent may break it for another.
  const realFiles = sources.map(({ file }) => realPathOf(file));
  const isShared = (at: number) => realFiles.some((file, other) => other !== at && file === realFiles[at]);
  const fixable = new Set(findings.flatMap(({ file, edits }) => (edits.length > 0 ? file : [])));
  for (const source of sources.filter(({ file }, at) => fixable.has(file) && !isShared(at))) {
    const fixed = await fixSource(source, rules, scripts);
    if (fixed.text !== source.text) draft.edit(source.file, () => fixed.text);
    if (fixed.hasBom !== source.hasBom) draft.dropBom(source.file);
    const before = await trustedFormsOf(source);
    awaitingTrust += [...(await trustedFormsOf(fixed))].filter((form) => !before.has(form)).length;
  }
  const { changes } = draft;
  draft.commit();
  for (const file of scripts) {
    const { mode } = fs.statSync(file);
    fs.chmodSync(file, mode | ((mode & 0o444) >> 2));
  }
  return { changes, madeExecutable: [...scripts], awaitingTrust };
}

/** A mended name makes the agent read what it passed over, and a mistake in that may cost the whole file. */
async function fixSource(original: Source, rules: readonly Rule[], toMakeExecutable: Set<string>): Promise<Source> {
  const whole = await editInRounds(original, rules, toMakeExecutable, () => true);
  if (!isDropped(whole)) return whole;
  const careful = await editInRounds(original, rules, toMakeExecutable, ({ kind }) => kind !== "rename");
  if (!isDropped(careful)) return careful;
  return isDropped(original) ? whole : original;
}

function isDropped({ diagnostics }: Source): boolean {
  return diagnostics.some(({ damage }) => damage === "file" || damage === "startup");
}

async function editInRounds(
  original: Source,
  rules: readonly Rule[],
  toMakeExecutable: Set<string>,
  isAllowed: (edit: Edit) => boolean,
): Promise<Source> {
  const scripts = scriptReader();
  let source = original;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const offers = (await checkSource(source, rules, scripts))
      .map(({ edits }) => edits)
      .filter((edits) => edits.every(isAllowed));
    for (const edit of offers.flat()) if (edit.kind === "make-executable") toMakeExecutable.add(edit.file);
    const hasBom = source.hasBom && !offers.flat().some(({ kind }) => kind === "drop-bom");
    const text = applyEdits(source, offers);
    if (text === source.text && hasBom === source.hasBom) break;
    const next = await sourceOf(source, (hasBom ? "\uFEFF" : "") + text);
    if (next.fault) break;
    source = next;
  }
  return source;
}

/** The key and hash under which Codex would record its trust in each hook. */
async function trustedFormsOf({ agent, file, format, text, hasBom }: Source): Promise<Set<string>> {
  if (agent !== "codex") return new Set();
  const { hooks } = await (format === "toml" ? parseCodexToml : parseCodexJson)((hasBom ? "\uFEFF" : "") + text, file);
  return new Set(hooks.flatMap(({ key, hash }) => (key ? `${key} ${hash}` : [])));
}
