import path from "node:path";
import { readAgentRecord } from "../../../dialects/config/files.js";
import type { AgentLint, Checks, PlacedRemark, Remark, Rule } from "../../../doctor/rule.js";
import {
  isDeclined,
  isResident,
  remarkOnServed,
  servedHooks,
  settingsOf,
  whyNoServer,
} from "../../../doctor/sources/served-hooks.js";
import { valueIn } from "../../../doctor/sources/source.js";
import { type HookEntry, placeOfHook } from "../../../doctor/subjects.js";
import { fitsStars } from "../../../effects/patterns/wildcard.js";
import { asString, isObject } from "../../../model/json.js";
import { listOf } from "../../common/handlers.js";
import { claudeCodeEvent } from "../host/events.js";
import { profile, projectRecord } from "./profile.js";

const observerOnWorktreeCreate: Rule = {
  id: "observer-on-worktree-create",
  severity: "error",
  summary: "A WorktreeCreate hook replaces the making of the worktree, but this one only watches.",
  hook(entry) {
    if (entry.event !== "WorktreeCreate" || !onlyWatches(entry)) return undefined;
    return {
      message:
        "Claude Code leaves it to this hook to make the worktree and print its path. It does neither, so no worktree can be made.",
      fix: "Remove it. To watch, use PostToolUse with the matcher EnterWorktree.",
    };
  },
};

const urlNotAllowed: Rule = {
  id: "url-not-allowed",
  severity: "error",
  summary: "`allowedHttpHookUrls` leaves out the address of an http hook.",
  hook({ source, keys, handler: { type, url } }) {
    const allowed = valueIn(source, ["allowedHttpHookUrls"]);
    if (type !== "http" || typeof url !== "string" || !Array.isArray(allowed)) return undefined;
    if (allowed.some((pattern) => fitsStars(asString(pattern) ?? "", url))) return undefined;
    const message =
      "allowedHttpHookUrls in this file leaves this address out, so Claude Code never calls it, and goes on.";
    return { keys: [...keys, "url"], message, fix: "Add the address to allowedHttpHookUrls." };
  },
};

const mcpServerUnapproved: Rule = {
  id: "mcp-server-unapproved",
  severity: "warning",
  summary: "Claude Code has not been allowed to start the project's server. An error if it was declined.",
  personal: true,
  site: (survey) =>
    servedHooks(survey).flatMap((hook): PlacedRemark[] => {
      if (!whyNoServer(hook, survey, false)) return [];
      const { server } = hook.handler;
      const fix = isResident(hook)
        ? "Run `hookline trust`."
        : `List "${server}" under enabledMcpjsonServers, and not disabledMcpjsonServers, in .claude/settings.local.json.`;
      if (isDeclined(hook, survey))
        return [{ ...remarkOnServed(hook, "server", `The server "${server}" was declined`, fix), severity: "error" }];
      const isApproved = [...settingsOf(profile, survey), projectRecord(survey.site)].some(
        (each) => each.enableAllProjectMcpServers === true || listOf(each.enabledMcpjsonServers).includes(server),
      );
      if (isApproved || whyNoServer(hook, survey, true)) return [];
      return [
        remarkOnServed(hook, "server", `The server "${server}" awaits approval, and the default answer is no`, fix),
      ];
    }),
};

const unlistedHeaderVariable: Checks = {
  hook({ keys, handler: { type, headers, allowedEnvVars } }) {
    return Object.entries(type === "http" && isObject(headers) ? headers : {}).flatMap(([header, value]): Remark[] => {
      const [text, name] =
        [...(asString(value) ?? "").matchAll(/\$\{?([A-Z_]\w*)\}?/g)].find(
          ([, each]) => !listOf(allowedEnvVars).includes(each),
        ) ?? [];
      const message = `Claude Code sends ${text} as empty text, since allowedEnvVars does not list it.`;
      return text
        ? [{ keys: [...keys, "headers", header], mark: { text }, message, fix: `Add "${name}" to allowedEnvVars.` }]
        : [];
    });
  },
};

const onFailureIgnored: Checks = {
  hook({ event, keys, handler }) {
    const rules = handler.onFailure === "block" ? claudeCodeEvent(event) : undefined;
    if (!rules || (!handler.async && !rules.sendsBack && (rules.blocks || event === "PermissionRequest")))
      return undefined;
    const message = `Claude Code ignores onFailure ${handler.async ? "in the background" : `on ${event}`}: a failure blocks nothing.`;
    return { keys: [...keys, "onFailure"], message, fix: "Remove it." };
  },
};

const subagentAwaitsTrust: Checks = {
  site: ({ hooks }) =>
    hooks
      .filter(({ subagent, state, awaitsFolderTrust }) => subagent && state === "trusted" && awaitsFolderTrust)
      .map((hook) => ({
        ...placeOfHook(hook),
        severity: "warning" as const,
        message:
          "Claude Code has no trust on record for this folder. Until it has, `claude -p` skips a subagent's hooks, though it runs those of settings.json.",
        fix: "Start `claude` here once, and trust the folder.",
      })),
};

const answerAskedOfModel: Checks = {
  hook({ keys, handler: { type, prompt } }) {
    const text = type === "prompt" || type === "agent" ? (asString(prompt) ?? "") : "";
    const [field] = /"(?:decision|permissionDecision|additionalContext)"(?=\s*:)/.exec(text) ?? [];
    if (!field || /"ok"\s*:/.test(text)) return undefined;
    return {
      keys: [...keys, "prompt"],
      severity: "warning",
      message: `The prompt asks for ${field}, but from a model Claude Code takes only "ok" and "reason".`,
      fix: 'Ask for {"ok": true}, or {"ok": false, "reason": "…"}.',
    };
  },
};

const manifestPathRefused: Checks = {
  site: ({ sources }) =>
    sources.flatMap(({ pluginRoot, isForeign }) => {
      if (!pluginRoot || isForeign) return [];
      const file = path.join(pluginRoot, ".claude-plugin", "plugin.json");
      const written = [readAgentRecord(file).hooks]
        .flat()
        .map(asString)
        .find((each) => each && !each.startsWith("./"));
      const message = "A path in a manifest must start with ./: by its documentation, Claude Code takes no other.";
      return written ? { file, keys: ["hooks"], message, fix: `Write "./${written}".` } : [];
    }),
};

export const lint: AgentLint = {
  profile,
  rules: [observerOnWorktreeCreate, urlNotAllowed, mcpServerUnapproved],
  cases: {
    "env-var-never-set": unlistedHeaderVariable,
    "option-ignored": onFailureIgnored,
    "invented-output-field": answerAskedOfModel,
    "file-dropped": manifestPathRefused,
    "untrusted-project": subagentAwaitsTrust,
  },
};

/** It runs in the background, or all of its code is there to see and makes no checkout. */
function onlyWatches({ handler, command }: HookEntry): boolean {
  if (handler.async === true || handler.asyncRewake === true) return true;
  const [own] = command?.codes ?? [];
  if (!own?.shell || command?.launches.length !== 0 || /[;&\n]/.test(own.text)) return false;
  return /^\s*(?:echo|printf|cat|jq|logger|date|touch)\b[^|]*>/.test(own.text);
}
