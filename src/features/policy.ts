// The policy, read with the sections of every feature.
import * as v from "valibot";
import type { Project, Roots, Site } from "../model/roots.js";
import { optional } from "../policy/fields.js";
import { writtenLayers } from "../policy/layers.js";
import { assemblePolicy, hasConfirmed, policyNotices } from "../policy/load.js";
import { parseSections } from "../policy/parse.js";
import type { Policy } from "../policy/policy.js";
import type { Section } from "../policy/section.js";
import { doctorSection } from "../policy/sections/doctor.js";
import { extendsSection } from "../policy/sections/extends.js";
import { logSection } from "../policy/sections/log.js";
import { modelSection } from "../policy/sections/model.js";
import { FEATURES } from "./registry.js";
import { withheldNotices, withoutProjectCode } from "./untrusted.js";

export const SECTIONS: readonly Section[] = [
  extendsSection,
  ...FEATURES.map(({ section }) => section),
  modelSection,
  logSection,
  doctorSection,
];

export function loadPolicy(project: Project, roots: Roots): Policy {
  const policy = assemblePolicy(SECTIONS, { project, roots, asWritten: false });
  return policy.wasTrusted ? policy : withoutProjectCode(policy, project.root);
}

/** The same, after storing what has changed about its files. Whatever acts on a policy loads it so. */
export async function openPolicy({ project, roots, env }: Site): Promise<Policy> {
  const policy = loadPolicy(project, roots);
  if (!(await hasConfirmed(policy.standings, { roots, env }))) return policy;
  const confirmed = loadPolicy(project, roots);
  await hasConfirmed(
    confirmed.standings.filter(({ isUnconfirmed }) => !isUnconfirmed),
    { roots, env },
  );
  return confirmed;
}

/**
 * What would be in force if the repository's files were trusted as they stand, with `draft` in place of the project's
 * own. Only for planning: never act on it.
 */
export function policyAsWritten(project: Project, roots: Roots, draft?: string): Policy {
  return assemblePolicy(SECTIONS, { project, roots, asWritten: true, draft });
}

export const noticesOf = (policy: Policy) => [...policyNotices(SECTIONS, policy), ...withheldNotices(policy)];
export const parsePolicy = (text: string, file: string) => parseSections(SECTIONS, text, file);
export const readWritten = (file: string, { project, roots }: Pick<Site, "project" | "roots">) =>
  writtenLayers(SECTIONS, { layer: "project", file, folder: project.root }, roots);

/** The whole file's schema, from which the build derives the JSON Schema. */
export function policySchema() {
  const keys = SECTIONS.map(({ name, schema, description }) => [name, optional(schema(), description)]);
  return v.strictObject(Object.fromEntries(keys));
}
