import type { Disk } from "../../effects/disk.js";
import type { Run, Touch } from "../../effects/index.js";
import { isOneOf, Options } from "../../effects/options.js";
import { childOf, folded, isWithin, nameOf, slashed } from "../../effects/paths.js";
import { subcommandOf } from "../../effects/subcommands.js";
import { isKnown } from "../../effects/unknown.js";
import { policyFiles } from "../../policy/layers.js";
import { packageFolder } from "../../store/installation.js";
import type { Setting } from "../feature.js";
import { aboutRun, aboutTouch, type Finding } from "./finding.js";
import { namedFiles } from "./named-files.js";
import { isTemporary } from "./places.js";

/** Where agents keep their hooks, in a project or in the home folder. */
const HOOK_FILES = [
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".codex/hooks.json",
  ".codex/config.toml",
  ".gemini/settings.json",
  ".hermes/config.yaml",
  ".openclaw/openclaw.json",
];
const OTHER_HOOK_FILES =
  /\/hookline\.toml$|\/\.?(?:opencode|hermes|openclaw|dsh)\/(?:.*\/)?hookline[^/]*(?:\/|$)|\/\.dsh\/.*\.ya?ml$|\/etc\/(?:codex|claude-code|gemini-cli)\//;

/** The agent may not run the commands that grant or remove protection. */
export function selfCommandFinding(run: Run): Finding | undefined {
  if (run.host || run.args.some((arg) => isOneOf(arg, "--help -h --dry-run"))) return undefined;
  if (isOneOf(run.program, "hookline hookline.cjs")) {
    const [verb = ""] = new Options(run.args, "--system-root").operands;
    return isOneOf(verb, "trust allow init disable uninstall") || !isKnown(verb)
      ? aboutRun("self.command", run)
      : undefined;
  }
  if (!isOneOf(run.program, "npm pnpm yarn bun") || !run.args.includes("hookline")) return undefined;
  const { name, args } = subcommandOf(run.program, run.args);
  const removes = isOneOf(name === "global" ? args[0] : name, "uninstall remove rm r un unlink");
  return removes ? aboutRun("self.command", run) : undefined;
}

export function selfFileFinding(touch: Touch, setting: Setting, disk: Disk): Finding | undefined {
  if (touch.kind === "read" || touch.host || (touch.manner === "folder" && touch.kind === "write")) return undefined;
  const { roots, project } = setting;
  const takesTree = touch.recursive && (touch.kind === "delete" || touch.manner === "attributes");
  const real = (file: string) => disk.real(slashed(file));
  const isIn = (file: string) => isWithin(touch.real, real(file));
  const holds = (file: string) =>
    takesTree && isWithin(real(file), touch.real) && disk.typeOf(real(file)) !== undefined;
  const found = (rule: "self.files" | "self.config", file?: string) =>
    aboutTouch(rule, touch, setting, file && slashed(file));

  // In Hookline's own checkout, only what runs is protected.
  const installed = isWithin(slashed(project.root), real(packageFolder()))
    ? `${packageFolder()}/dist`
    : packageFolder();
  if ([roots.state, roots.cache, installed].some(isIn)) return found("self.files");
  if (holds(roots.state)) return found("self.files", roots.state);
  // Reinstalling a project's packages is ordinary, but the guard is gone meanwhile.
  if (holds(installed)) return found(nameOf(touch.real) === "node_modules" ? "self.config" : "self.files", installed);

  const known = [...Object.values(policyFiles(project, roots)), ...hookFiles(setting)];
  const scripts = takesTree || disk.typeOf(touch.real) ? namedFiles(setting) : [];
  // Only a path that is protected is worth resolving.
  const candidates = [...known, ...scripts].filter(
    (file) => takesTree || folded(nameOf(slashed(file))) === folded(nameOf(touch.real)),
  );
  const file = candidates.find((each) => isIn(each) || holds(each));
  if (file) return found("self.config", file);
  const isHookFile = (each: string) =>
    HOOK_FILES.some((name) => each.endsWith(`/${name}`)) || OTHER_HOOK_FILES.test(each);
  return [touch.path, touch.real].map(folded).some(isHookFile) && !isTemporary(touch.real, setting)
    ? found("self.config")
    : undefined;
}

function hookFiles({ project, roots, env }: Setting): string[] {
  const moved = [
    ...(env.CODEX_HOME ? [`${env.CODEX_HOME}/hooks.json`, `${env.CODEX_HOME}/config.toml`] : []),
    ...(env.CLAUDE_CONFIG_DIR ? [`${env.CLAUDE_CONFIG_DIR}/settings.json`] : []),
  ];
  const names = [...HOOK_FILES, ".opencode/plugins/hookline.js"];
  return [...moved, ...[project.root, roots.home].flatMap((folder) => names.map((name) => childOf(folder, name)))];
}
