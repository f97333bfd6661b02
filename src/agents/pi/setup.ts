import path from "node:path";
import type { Site } from "../../model/roots.js";
import { startAtRoot } from "../common/entries.js";
import { listOf } from "../common/handlers.js";
import { type LoaderParts, loaderPlan, loaderSetup, WHEN_REQUIRED } from "../common/loader.js";
import { settingsIn } from "../common/settings.js";
import type { OwnFilePlan } from "../plan.js";
import type { AgentSetup, InstallFlags, InstallScope } from "../setup.js";
import { EXTENSION, facts } from "./facts.js";

// An extension that throws would keep Pi from starting.
const LOADER: LoaderParts = {
  agent: facts.name,
  exports: `export default function (host) {
  try {
    connect(host);
  } catch (error) {
    host.on("session_start", (_event, { hasUI, ui }) => {
      if (hasUI) ui.notify(warningFor(error), "warning");
      else console.error(warningFor(error));
    });
    ${WHEN_REQUIRED}
  }
}`,
  refuse: `host.on("tool_call", () => ({ block: true, reason: REFUSAL }));`,
};

export const setup: AgentSetup = {
  // A project's extension is skipped in a subfolder, and until the folder is trusted.
  scopes: ["user", "project"],
  tested: "live",
  versions: { oldest: "1.10.0", asks: ["pi", "--version"] },
  homeVariables: ["PI_CODING_AGENT_DIR"],
  caveats: {
    guard: "`pi --no-extensions` loads no extension, so nothing guards it.",
    ask: "In print mode nobody can be asked: `ask` becomes a refusal, which `hookline allow` lifts once.",
  },
  // Other programs are called pi too.
  signs: (site) => ({ programs: [], paths: [folderOf(site, "project"), folderOf(site, "user")] }),
  plan: (request) => [piLoader(request, request.scope, request.flags)],
  ...loaderSetup(LOADER),
  obstacle: (request) => piObstacle(request, request.scope),
  leftToDo: ({ scope }) => (scope === "project" ? [startAtRoot(facts.title)] : []),
};

export function piLoader(site: Site, scope: InstallScope, flags: InstallFlags): OwnFilePlan {
  return loaderPlan(path.join(folderOf(site, scope), EXTENSION), LOADER, flags);
}

/** `pi config` switches an extension off by listing it with a minus. */
export function piObstacle(site: Site, scope: InstallScope): string | undefined {
  const file = path.join(folderOf(site, scope), "settings.json");
  const entry = listOf(settingsIn(file).extensions).find((each) => /^[-!].*\bhookline\.js$/.test(String(each)));
  return entry
    ? `Pi does not load the extension while ${file} lists ${entry}. Switch it on with \`pi config\`.`
    : undefined;
}

function folderOf(site: Site, scope: InstallScope): string {
  return scope === "project" ? path.join(site.project.root, ".pi") : facts.folder(site);
}
