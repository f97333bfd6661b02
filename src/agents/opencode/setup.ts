import path from "node:path";
import type { Site } from "../../model/roots.js";
import { type LoaderParts, loaderPlan, loaderSetup, WHEN_REQUIRED } from "../common/loader.js";
import type { OwnFilePlan } from "../plan.js";
import type { AgentSetup, InstallFlags, InstallScope } from "../setup.js";
import { opencodeFolder } from "./facts.js";

// OpenCode passes over a file that exports anything but functions.
const LOADER: LoaderParts = {
  agent: "opencode",
  exports: `export const Hookline = async (host) => {
  try {
    return connect(host);
  } catch (error) {
    const message = warningFor(error);
    return {
      "chat.message": async () => {
        // OpenCode loads the user's copy of this file and the project's.
        if (globalThis.hooklineHasWarned) return;
        globalThis.hooklineHasWarned = true;
        if (process.argv.includes("run", 2)) console.error(message);
        else host.client.tui.showToast({ body: { message, variant: "warning" } }).catch(console.error);
      },
      ${WHEN_REQUIRED}
    };
  }
};`,
  refuse: `"tool.execute.before": () => Promise.reject(new Error(REFUSAL)),`,
};

export const opencodeSetup: AgentSetup = {
  scopes: ["project", "user"],
  tested: "live",
  versions: { oldest: "1.19.5", asks: ["opencode", "--version"] },
  homeVariables: ["XDG_CONFIG_HOME"],
  caveats: {
    masking: "A secret in the message of a tool that ends in an error cannot be masked.",
    findings: "A tool that fails with an error raises no event, so no check follows it.",
  },
  signs: (site) => ({
    programs: ["opencode"],
    paths: [folderOf(site, "project"), path.join(site.project.root, "opencode.json"), folderOf(site, "user")],
  }),
  plan: (request) => [opencodeLoader(request, request.scope, request.flags)],
  ...loaderSetup(LOADER),
  obstacle: (request) => opencodeObstacle(request, request.scope),
};

export function opencodeLoader(site: Site, scope: InstallScope, flags: InstallFlags): OwnFilePlan {
  return loaderPlan(path.join(folderOf(site, scope), "plugins", "hookline.js"), LOADER, flags);
}

/** What keeps OpenCode from loading a plugin that is in place. */
export function opencodeObstacle({ env }: Site, scope: InstallScope): string | undefined {
  const switches = ["OPENCODE_PURE", ...(scope === "project" ? ["OPENCODE_DISABLE_PROJECT_CONFIG"] : [])];
  const name = switches.find((each) => /^(?:1|true)$/i.test(env[each] ?? ""));
  return name && `OpenCode does not load the plugin while ${name} is set. Unset it.`;
}

function folderOf(site: Site, scope: InstallScope): string {
  return scope === "project" ? path.join(site.project.root, ".opencode") : opencodeFolder(site);
}
