// One `hookline.toml` together with all that it extends, from the disk or from a stored copy.
import fs from "node:fs";
import path from "node:path";
import { tomlLines } from "../documents/toml.js";
import { messageOf } from "../model/errors.js";
import type { Roots } from "../model/roots.js";
import { withCure } from "../system/store/access.js";
import { readText } from "../system/store/read.js";
import { findBase } from "./find-base.js";
import type { ParsedPolicy } from "./parse.js";
import type { Copy, Problem } from "./policy.js";
import { parseRemembered } from "./remembered.js";
import type { Section } from "./section.js";

export const POLICY_SIZE_LIMIT = 1024 * 1024;
const MOST_BASES = 100;
/** Joins the entries of `extends` that lead to a base. */
const STEP = " > ";

export interface Source {
  /** How the policy reaches it, as in `@acme/policy > ./strict.toml`. Empty for the policy itself. */
  readonly name: string;
  readonly file: string;
  readonly text: string;
  readonly parsed: ParsedPolicy;
}

export interface Reading {
  /** Each base before the file that extends it, so the policy itself comes last. */
  readonly sources: readonly Source[];
  readonly problems: readonly Problem[];
  /** The names of the bases that were not found. */
  readonly missing: readonly string[];
}

/** Undefined if there is no such file. Never throws. A base that is reached twice counts once, in its first place. */
export function readPolicy(known: readonly Section[], file: string, roots: Roots): Reading | undefined {
  const top = readSource(known, "", file, roots);
  if (!top) return undefined;
  if (!top.parsed.sections.extends) return { sources: [top], problems: top.parsed.problems, missing: [] };
  const sources: Source[] = [];
  const problems: Problem[] = [];
  const missing: string[] = [];
  let count = 0;

  function follow(source: Source, trail: readonly string[]): void {
    problems.push(...source.parsed.problems);
    for (const entry of [source.parsed.sections.extends ?? []].flat()) {
      const name = source.name ? source.name + STEP + entry : entry;
      const report = (message: string) => {
        const line = tomlLines(source.text)(["extends"]);
        problems.push({ severity: "error", file: source.file, line, path: "extends", message });
      };
      let base: string;
      try {
        base = findBase(entry, path.dirname(trail.at(-1) ?? file), roots.home);
      } catch (error) {
        missing.push(name);
        report(`"${entry}" is missing: ${messageOf(withCure(error, roots))}`);
        continue;
      }
      if (sources.some((each) => each.file === base)) continue;
      if (trail.includes(base)) report(`"${entry}" makes a circle: ${[...trail, base].join(" extends ")}`);
      else if (++count > MOST_BASES) report(`"${entry}" is past the limit of ${MOST_BASES} bases`);
      else {
        const read = readSource(known, name, base, roots);
        if (read) follow(read, [...trail, base]);
      }
    }
    sources.push(source);
  }

  follow(top, [fs.realpathSync.native(file)]);
  return { sources, problems, missing };
}

export function copyOf({ sources }: Reading): Copy {
  const top = sources.at(-1);
  const folder = path.dirname(top?.file ?? "");
  const bases = sources.slice(0, -1).map(({ name, file, text }) => ({ name, file: path.relative(folder, file), text }));
  return { policy: top?.text ?? "", ...(bases.length > 0 && { bases }) };
}

/** The copy of the policy at `file`. */
export function sourcesOf(known: readonly Section[], { policy, bases = [] }: Copy, file: string): Source[] {
  const all = bases.map((base) => ({ ...base, file: path.resolve(path.dirname(file), base.file) }));
  return [...all, { name: "", file, text: policy }].map((source) => ({
    ...source,
    parsed: parseRemembered(known, source.text, source.file),
  }));
}

/** Whether a reading means what a copy does, apart from the bases that are missing. Comments and layout do not count. */
export function saysTheSame({ sources, missing }: Reading, copy: readonly Source[]): boolean {
  const isMissing = ({ name }: Source) => missing.some((each) => name === each || name.startsWith(each + STEP));
  const found = copy.filter((source) => !isMissing(source));
  return (
    found.length === sources.length &&
    sources.every(({ parsed }, at) => {
      const other = found[at]?.parsed;
      const isSound = parsed.problems.every(({ severity }) => severity === "warning");
      return parsed === other || (isSound && JSON.stringify(parsed.sections) === JSON.stringify(other?.sections));
    })
  );
}

/** Whether it has a mistake that the copy lacks. A misspelt key can make a policy say what an older one did. */
export function hasNewMistake({ sources }: Reading, copy: readonly Source[]): boolean {
  const mistakesIn = (all: readonly Source[]) => all.flatMap(({ parsed }) => parsed.problems.map(({ path }) => path));
  const old = mistakesIn(copy);
  return mistakesIn(sources).some((mistake) => !old.includes(mistake));
}

function readSource(known: readonly Section[], name: string, file: string, roots: Roots): Source | undefined {
  try {
    const text = readText(file, POLICY_SIZE_LIMIT);
    return text === undefined ? undefined : { name, file, text, parsed: parseRemembered(known, text, file) };
  } catch (error) {
    const problem = { severity: "fatal", file, line: 1, path: "", message: messageOf(withCure(error, roots)) } as const;
    return { name, file, text: "", parsed: { sections: {}, problems: [problem] } };
  }
}
