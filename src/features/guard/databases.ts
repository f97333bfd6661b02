import type { Query, Run } from "../../effects/index.js";
import { isOneOf } from "../../effects/options.js";
import { nameOf, resolved } from "../../effects/paths.js";
import { fits } from "../../effects/patterns/wildcard.js";
import { originOf } from "../../policy/section.js";
import type { PolicySite } from "../feature.js";
import { type GuardFinding, quoted } from "./finding.js";
import { loadedAddresses } from "./loaded-addresses.js";
import { isTemporary } from "./places.js";

export function queryFindings(query: Query, runs: readonly Run[], site: PolicySite): GuardFinding[] {
  const { effect, verb, targets, run } = query;
  if (effect === "read") return [];
  const about = { run, subject: quoted([verb, targets.join(", ")].join(" ").trim()) };
  const loaded = site.policy.guard.some(({ production }) => production?.length) ? loadedAddresses(query, runs) : [];
  const findings = site.policy.guard.flatMap((section) =>
    (section.production ?? []).flatMap((entry): GuardFinding[] => {
      const isProduction = (address: string) => namesIn(address).some((name) => fits(entry.toLowerCase(), name));
      const setting = loaded.find(({ value }) => isProduction(value));
      if (!setting && !query.connection.some(isProduction)) return [];
      const detail = setting && `${quoted(setting.name)} in ${quoted(nameOf(setting.file))} names it.`;
      return [{ ...about, rule: "database.production", source: { entry, ...originOf(section) }, detail }];
    }),
  );
  return effect === "destroy" && !isScratch(query, site)
    ? [...findings, { ...about, rule: "database.destroy" }]
    : findings;
}

/** The hosts and database names that an address, a flag or a connection string may hold. */
function namesIn(argument: string): string[] {
  const text = argument.toLowerCase();
  return [text, ...text.replace(/^-[a-z](?=\w)/, "").split(/[\s/:@=?&;,]+/)];
}

/** A database in memory or in a temporary file. */
function isScratch({ run, connection }: Query, site: PolicySite): boolean {
  if (!run || !isOneOf(run.program, "sqlite3 sqlite duckdb")) return false;
  const file = connection.find((argument) => argument[0] !== "-" && argument !== run.host) ?? ":memory:";
  const isNamed = run.args.some((arg) => arg.includes("\0"));
  return (file === ":memory:" && !isNamed) || isTemporary(resolved(run.cwd, file), site, Boolean(run.host));
}
