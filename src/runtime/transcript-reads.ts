import path from "node:path";
import { analyse } from "../agents/effects.js";
import type { Analysis } from "../effects/index.js";
import { isWithin, slashed } from "../effects/paths.js";
import type { EventSite } from "../features/feature.js";
import type { ToolCall } from "../model/tool-call.js";
import { DeadlineError } from "../shell/limits.js";

/** The transcripts of its subagents are in a folder of the same name. */
export function readsTranscript(call: ToolCall, transcript: string, site: EventSite): boolean {
  const { dir, name, base, ext } = path.parse(transcript);
  // That also covers a program of which nothing is known.
  if (call.kind === "shell" && call.command.includes(base)) return true;
  const analysis = analysisOf(call, site);
  if (!analysis) return false;
  const file = analysis.disk.real(slashed(transcript));
  const beside = analysis.disk.real(slashed(path.join(dir, name)));
  const isTranscript = (real: string) => real === file || (isWithin(real, beside) && real.endsWith(ext));
  const holdsOne = (real: string) => isWithin(file, real) || (isWithin(real, beside) && !path.extname(real));
  return analysis.touches.some(
    ({ real, recursive, host }) => !host && (isTranscript(real) || (recursive && holdsOne(real))),
  );
}

/** The guard will refuse a call that cannot be followed, unless only the time ran out. */
function analysisOf(call: ToolCall, site: EventSite): Analysis | undefined {
  try {
    return analyse(call, site);
  } catch (error) {
    if (error instanceof DeadlineError) throw error;
    return undefined;
  }
}
