import type { KeyPath } from "../../documents/key-path.js";
import { afterEditSection } from "../../features/checks/after-edit/section.js";
import { beforeCommandSection } from "../../features/checks/before-command/section.js";
import { beforeStopSection } from "../../features/gate/section.js";
import { hookSection } from "../../features/hooks/feature.js";
import { type Layer, writtenIn } from "../../policy/layers.js";
import type { Section } from "../../policy/section.js";
import { DEFAULT_PROFILE } from "../agents.js";
import { readCommand } from "../code/command.js";
import type { HookCommand, HookSurvey } from "../subjects.js";
import { policyOrigin, writtenPolicies } from "./policies.js";

interface PolicyCommand {
  readonly file: string;
  readonly keys: KeyPath;
  readonly command?: HookCommand;
}

/** The command lines in the repository's policies and their bases. */
export function policyCommands(survey: HookSurvey): PolicyCommand[] {
  return writtenPolicies(survey).flatMap((each) => (each.layer === "project" ? commandsIn(each, survey) : []));
}

function commandsIn(layer: Layer, { site, scripts }: HookSurvey): PolicyCommand[] {
  const itemsOf = <Item extends object>(section: Section<Item[]>) => writtenIn([layer], section)[0]?.written ?? [];
  const checks = [afterEditSection, beforeCommandSection, beforeStopSection].flatMap((section) =>
    itemsOf<{ run?: string }>(section).map(({ run }, at) => ({
      keys: [section.name, at, "run"],
      handler: { command: run },
    })),
  );
  const hooks = itemsOf(hookSection).map((entry, at) => ({ keys: ["hook", at, "command"], handler: { ...entry } }));
  const origin = { agent: DEFAULT_PROFILE, ...policyOrigin(layer, site.roots.home) };
  return [...checks, ...hooks].map(({ keys, handler }) => ({
    file: layer.policyFile,
    keys,
    command: readCommand(handler, origin, scripts),
  }));
}
