// A policy's `[[hook]]` entries, held to the rules of the agent that each was written for.
import { projectVariables } from "../agents/common/variables.js";
import { hookSection } from "../features/hooks/feature.js";
import { type HookEntry, kindOf } from "../features/hooks/section.js";
import { writtenIn } from "../policy/layers.js";
import { DEFAULT_PROFILE, PROFILES } from "./agents.js";
import { checkGroups } from "./check.js";
import type { LintFinding } from "./finding.js";
import type { LintProfile } from "./profile.js";
import type { Rule } from "./rule.js";
import { HANDLER_RULES } from "./rules.js";
import { alternativesOf, toolsOf } from "./sources/matching.js";
import { policyOrigin, writtenPolicies } from "./sources/policies.js";
import { readSource } from "./sources/source.js";
import { isRespelling } from "./spelling.js";
import type { Group, HookSurvey, Source } from "./subjects.js";

export interface CheckedPolicy {
  readonly source: Source;
  readonly hookCount: number;
  readonly findings: readonly LintFinding[];
}

/** Nothing is fixed, since a change needs trust. */
export async function checkPolicyHooks(survey: HookSurvey, rules: readonly Rule[]): Promise<CheckedPolicy[]> {
  const applicable = rules.filter((rule) => HANDLER_RULES.includes(rule));
  const checked: CheckedPolicy[] = [];
  for (const layer of writtenPolicies(survey)) {
    const written = writtenIn([layer], hookSection)[0]?.written ?? [];
    for (const profile of PROFILES) {
      const isOwn = ({ file, dialect }: HookEntry) => !file && (dialect ?? DEFAULT_PROFILE.name) === profile.name;
      if (!written.some(isOwn)) continue;
      const agent = asBridged(profile, written.filter(isOwn));
      const source = await readSource({ agent, ...policyOrigin(layer, survey.site.roots.home) });
      const groups = written.flatMap((entry, at) => (isOwn(entry) ? groupOf(entry, at, source) : []));
      const findings = await checkGroups(source, groups, applicable, survey.scripts);
      checked.push({ source, hookCount: groups.length, findings: findings.map((each) => ({ ...each, edits: [] })) });
    }
  }
  return checked;
}

function groupOf(entry: HookEntry, at: number, source: Source): Group {
  const [keys, { event = "", matcher }] = [[hookSection.name, at], entry];
  const handlers = [{ keys, handler: { ...entry, type: kindOf(entry) } }];
  return { agent: source.agent, source, event, keys, matcher, handlers };
}

/** Hookline names the project's folder in every dialect, and a matcher may also name another agent's own tool. */
function asBridged(agent: LintProfile, entries: readonly HookEntry[]): LintProfile {
  const { matchers, variables } = agent;
  const named = entries.flatMap(({ event = "", matcher }) => alternativesOf({ agent, event, matcher }));
  const foreign = PROFILES.flatMap(toolsOf).filter(
    (tool) => named.includes(tool) && !toolsOf(agent).some((own) => own === tool || isRespelling(tool, own)),
  );
  return {
    ...agent,
    matchers: { ...matchers, tools: [...matchers.tools, ...foreign] },
    variables: { ...variables, project: [...variables.project, ...Object.keys(projectVariables(""))] },
  };
}
