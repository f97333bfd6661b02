import fs from "node:fs";
import { analyse } from "../../agents/effects.js";
import type { Touch } from "../../effects/index.js";
import { isOneOf } from "../../effects/options.js";
import { attempt } from "../../model/errors.js";
import type { ToolCall } from "../../model/tool-call.js";
import type { PolicySite } from "../feature.js";
import { secretTest } from "../secrets.js";

/** These print only names, or the files that the analysis lists. */
const SHOWS_FILES = "cat head tail sed nl wc sort uniq cut tr grep rg jq ls tree find stat declare";

/** Whether all that a call shows has stood in ordinary files since before `time`, and so comes from no newer secret. */
export function showsOnlyTextFrom(time: number, call: ToolCall, site: PolicySite): boolean {
  const analysis = isOneOf(call.kind, "read search shell") ? attempt(() => analyse(call, site)) : undefined;
  const isSecret = secretTest(site);
  const isOld = ({ real, recursive }: Touch) =>
    !recursive && !isSecret(real) && (attempt(() => fs.statSync(real).ctimeMs) ?? time) < time;
  return Boolean(
    analysis?.touches.every(isOld) &&
      analysis.runs.every(({ program, isTransparent }) => isTransparent || isOneOf(program, SHOWS_FILES)),
  );
}
