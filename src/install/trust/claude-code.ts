import path from "node:path";
import { listOf } from "../../agents/common/handlers.js";
import { tableAt } from "../../engine/config/files.js";
import { discover, searchOf } from "../../engine/config/list.js";
import type { ListedHook } from "../../engine/config/listing.js";
import type { JsonObject } from "../../model/json.js";
import { readRecord } from "../../store/read.js";
import { writeRecord } from "../../store/write.js";
import { findInstallations } from "../installations.js";
import { ownHookTest } from "../own-hooks.js";
import type { Visit } from "./visit.js";

/**
 * What a project brings to Claude Code's hooks, where Claude Code has not been told to trust the folder. Consent is
 * kept in Hookline's own state, and lets only Hookline's commands run them: Claude Code still asks for itself.
 */
export interface ClaudeCodeReview {
  readonly hooks: readonly ListedHook[];
  /** The variables that the project's settings give to every hook. */
  readonly env: JsonObject;
}

export async function reviewClaudeCode(visit: Visit): Promise<ClaudeCodeReview> {
  const isOwn = await ownHookTest(
    findInstallations(visit, () => {}),
    visit,
  );
  const agreed = new Set(readConsent(visit));
  const hooks = new Map<string, ListedHook>();
  const env = new Map<string, unknown>();
  for (const cwd of new Set([visit.project.root, visit.cwd])) {
    const search = searchOf({ agent: "claude-code", cwd, env: visit.env, systemRoot: visit.roots.system });
    const [now, once] = await Promise.all([
      discover({ ...search, trustProject: "recorded" }),
      discover({ ...search, trustProject: true }),
    ]);
    const running = new Set(now.hooks.filter(({ willRun }) => willRun).map(nameOf));
    for (const hook of once.hooks) {
      if (hook.willRun && !isOwn(hook) && !running.has(nameOf(hook))) hooks.set(nameOf(hook), hook);
    }
    for (const [name, value] of Object.entries(tableAt(once.settings, "env"))) {
      if (tableAt(now.settings, "env")[name] !== value) env.set(name, value);
    }
  }
  return {
    hooks: [...hooks.values()].filter((hook) => !agreed.has(nameOf(hook))),
    env: Object.fromEntries([...env].filter((variable) => !agreed.has(JSON.stringify(variable)))),
  };
}

export function trustForClaudeCode({ hooks, env }: ClaudeCodeReview, visit: Visit): void {
  const added = [...hooks.map(nameOf), ...Object.entries(env).map((variable) => JSON.stringify(variable))];
  if (added.length === 0) return;
  const record = { version: 1, project: visit.project.mainRoot, trusted: [...readConsent(visit), ...added] };
  writeRecord(consentFile(visit), record);
}

/** The engine's `trustProject` for a command of ours that runs this project's Claude Code hooks. */
export async function claudeCodeProjectTrust(visit: Visit): Promise<true | "recorded"> {
  const { hooks, env } = await reviewClaudeCode(visit);
  return hooks.length + Object.keys(env).length === 0 || "recorded";
}

function nameOf({ event, matcher, handler, plugin, skill, subagent }: ListedHook): string {
  return JSON.stringify({ event, matcher, handler, plugin, skill, subagent });
}

function readConsent(visit: Visit): readonly unknown[] {
  const record = readRecord(consentFile(visit));
  return record?.version === 1 && record.project === visit.project.mainRoot ? listOf(record.trusted) : [];
}

function consentFile({ project, roots }: Visit): string {
  return path.join(roots.state, "trust", "claude-code", `${project.id}.json`);
}
