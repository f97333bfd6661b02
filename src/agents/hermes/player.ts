import { textsIn } from "../../dialects/tools/fields.js";
import { valueAt } from "../../documents/values.js";
import { yamlData } from "../../documents/yaml.js";
import { asString, isObject, type JsonObject, objectOr, parseObject } from "../../model/json.js";
import type { WorkingSite } from "../../model/roots.js";
import { edited, failureOf, missing, readConfig, takes } from "../../scenarios/players/entry.js";
import type { EntryPlayer, Played, PlayOptions } from "../../scenarios/players/player.js";
import { runProcess } from "../../system/process/run.js";
import { listOf } from "../common/handlers.js";
import { type NativeMove, type Reception, SILENCE } from "../move.js";
import { announce, EVENTS } from "./announce.js";
import { compileMatcher } from "./matcher.js";
import {
  acceptsAll,
  CONSENT,
  HERMES_COMMAND,
  hasConsent,
  hermesConfigFile,
  hermesObstacle,
  isHermesEntry,
} from "./setup.js";

const DEFAULT_TIMEOUT_SECONDS = 60;

export const player: EntryPlayer = {
  kind: "entry",
  needsRoot: false,
  play,
};

/** A stop is played as the end of a turn that edited files, the only kind that Hermes lets a hook send back. */
async function play(
  move: NativeMove,
  site: WorkingSite,
  { sessionId, bypassTrust, signal }: PlayOptions,
): Promise<Played> {
  const event = EVENTS[move.type];
  const file = hermesConfigFile(site);
  const config = objectOr(readConfig(file, yamlData));
  const entry = listOf(valueAt(config, ["hooks", event]))
    .map(objectOr)
    .find((each) => isHermesEntry(each) && takes(each.matcher, move, compileMatcher));
  if (!entry) return missing("hermes", `No ${event} entry of Hookline's in ${file} takes this`);
  const why = hermesObstacle(site);
  if (why) return { kind: "disabled", why };
  if (entry.command !== HERMES_COMMAND && !bypassTrust) return edited("hermes", file);
  if (!hasConsent(site, event) && !acceptsAll(site)) return { kind: "untrusted", why: CONSENT };

  const [program = "", ...args] = String(entry.command).trim().split(/\s+/);
  const result = await runProcess(program, args, {
    cwd: site.cwd,
    env: site.env,
    signal,
    stdin: JSON.stringify(announce(move, { sessionId, cwd: site.cwd })),
    timeoutMs: Number(entry.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
  });
  const printed = result.stdout.trim();
  const reception = readHermesAnswer(move.type, parseObject(printed) ?? {});
  return failureOf(file, result) ?? { kind: "answered", file, printed, durationMs: result.durationMs, ...reception };
}

export function readHermesAnswer(type: NativeMove["type"], answer: JsonObject): Reception {
  const reason = asString(answer.message ?? answer.reason);
  const isBlock = answer.action === "block" || answer.decision === "block";
  if (type === "prompt") return { ...SILENCE, context: textsIn(answer.context) };
  if (type === "stop")
    return reason && answer.action === "continue" ? { ...SILENCE, outcome: "continued", reason } : SILENCE;
  if (isBlock) return { ...SILENCE, outcome: "denied", reason };
  return answer.action === "modify" && isObject(answer.args) ? { ...SILENCE, updatedInput: answer.args } : SILENCE;
}
