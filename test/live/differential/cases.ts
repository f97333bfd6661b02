// Seeded random hook configurations for one event, with the answer that each handler gives.
import fc from "fast-check";

export type Agent = "codex" | "claude-code";

// Each text is a marker, in which `#` becomes the handler's id, so that it can be traced to wherever it surfaces.
const EVENTS = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PreToolUse",
  "PermissionRequest",
  "PostToolUse",
  "Stop",
];
const MATCHERS = [
  "",
  "*",
  "Bash",
  "Bash|startup",
  "Edit,Bash",
  "Edit | Bash",
  "bash",
  "Bas",
  "^Ba",
  ".*",
  "(?i)BASH",
  "B(?=a)",
  "Bash(",
  "start.*",
  "resume",
];
const CONDITIONS = ["Bash(touch *)", "Bash(touch:*)", "Bash(echo *)", "Bash(git *)", "Bash", "Edit(*.ts)"];
const REWRITE = { command: "touch rewritten_#" };

const pick = fc.constantFrom;
/** Mostly `usual`. */
const mostly = (usual, rare, odds = 5) => fc.oneof({ arbitrary: usual, weight: odds }, { arbitrary: rare, weight: 1 });
const rarely = (value, odds = 5) => mostly(fc.constant(undefined), value, odds);
const half = (value) => rarely(value, 1);

function specificOutput(event: string) {
  const own = {
    PreToolUse: {
      permissionDecision: mostly(pick("allow", "deny", "deny", "ask"), pick(undefined, "maybe"), 3),
      permissionDecisionReason: mostly(pick("WHY_#"), pick(undefined, " "), 3),
      updatedInput: rarely(pick(REWRITE), 2),
    },
    PermissionRequest: {
      decision: fc.record({
        behavior: pick("allow", "deny"),
        message: half(pick("WHY_#")),
        updatedInput: rarely(pick(REWRITE)),
      }),
    },
  }[event];
  return fc.record({
    hookEventName: mostly(pick(event), pick(undefined, "PostToolUse", "Nonsense"), 12),
    additionalContext:
      event === "PermissionRequest" ? rarely(pick("CTX_#")) : mostly(pick("CTX_#"), pick(undefined, null), 3),
    ...own,
  });
}

function jsonAnswer(event: string) {
  const decision = mostly(
    pick({ decision: "block", reason: "WHY_#" }),
    pick({ decision: "block" }, { decision: "approve" }, { decision: "deny", reason: "WHY_#" }, { reason: "WHY_#" }),
    2,
  );
  const stop = pick({ continue: false, stopReason: "HALT_#" }, { continue: false }, { continue: true });
  const oddity = pick({ suppressOutput: true }, { suppressOutput: "yes" }, { unknown: 1 }, { continue: null });
  const rest = fc.record({
    hookSpecificOutput: mostly(specificOutput(event), pick(undefined), event === "Stop" ? 1 : 3),
    systemMessage: rarely(pick("SYS_#"), 2),
  });
  return fc
    .tuple(rarely(decision, event === "Stop" ? 1 : 3), rarely(stop), rarely(oddity, 10), rest)
    .map((parts) => JSON.stringify(Object.assign({}, ...parts)));
}

function handler(agent: Agent, event: string) {
  const damage = pick(
    (json) => `\uFEFF${json}`,
    (json) => `starting\n${json}`,
    (json) => json.slice(0, -1),
    (json) => `\n ${json}\r\n`,
    (json) => `[${json}]`,
  );
  const damaged = fc.tuple(jsonAnswer(event), damage).map(([json, apply]) => apply(json));
  return fc.record({
    stdout: mostly(mostly(jsonAnswer(event), damaged, 7), pick("", "TXT_#\n"), 4),
    stderr: half(pick("ERR_#\n")),
    exit: mostly(pick(0), pick(1, 2, 2, 127), 3),
    config: fc.record({
      onFailure: rarely(pick("block", "continue"), 4),
      if: agent === "claude-code" ? rarely(pick(...CONDITIONS), 8) : pick(undefined),
    }),
    /** One that hangs does so after it has answered, until its timeout. */
    manner: rarely(pick("async", "async", "hangs"), 3),
    /** Handlers end in this order, since some answers fold by it. */
    lateness: fc.nat(1000),
  });
}

export function randomCases(agent: Agent, seed: number, count: number) {
  const group = (event: string) =>
    fc.record({
      layer: pick("project", "project", "user"),
      matcher: rarely(pick(...MATCHERS), 2),
      handlers: fc.array(handler(agent, event), { minLength: 1, maxLength: 2 }),
    });
  const cases = pick(...EVENTS).chain((event) =>
    fc.record({ event: pick(event), groups: fc.array(group(event), { minLength: 1, maxLength: 2 }) }),
  );
  return fc.sample(cases, { seed, numRuns: count, unbiased: true }).map(numbered);
}

/** `tag` is in the payloads that are meant for this case, and in no others. */
function numbered({ event, groups }, number: number) {
  const handlers = groups.flatMap((group) => group.handlers);
  // Two timeouts would end at the same moment, in either order.
  const hanging = handlers.find(({ manner }) => manner === "hangs");
  const latenessOf = (handler) => (handler === hanging ? Number.MAX_SAFE_INTEGER : handler.lateness);
  const byLateness = handlers.toSorted((a, b) => latenessOf(a) - latenessOf(b));
  const named = (handler) => {
    const id = `${number}_${handlers.indexOf(handler)}`;
    const [stdout, stderr] = [handler.stdout, handler.stderr ?? ""].map((text) => text.replaceAll("#", id));
    const config = { ...handler.config, async: handler.manner === "async" || undefined };
    return {
      id,
      stdout,
      stderr,
      exit: handler === hanging ? "never" : handler.exit,
      config,
      rank: byLateness.indexOf(handler),
    };
  };
  const withIds = groups.map((group) => ({ ...group, handlers: group.handlers.map(named) }));
  return { number, tag: `case_${number}_`, event, groups: withIds };
}

export type Case = ReturnType<typeof randomCases>[number];
