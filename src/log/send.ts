// Sends what a collector has not yet taken. It runs only in a background process, whose environment it may change.

import path from "node:path";
import util from "node:util";
import { codeOf, messageOf } from "../model/errors.js";
import { objectOr } from "../model/json.js";
import type { Site } from "../model/roots.js";
import type { Policy } from "../policy/policy.js";
import type { Mask } from "../secrets/masker.js";
import { withLock } from "../system/store/lock.js";
import { readOwnRecord, readText } from "../system/store/read.js";
import { writeRecord } from "../system/store/write.js";
import { logFolder, otelVariablesFile, segmentsIn } from "./files.js";
import { batchesIn, type Offsets } from "./read.js";

/** Rejects with the end of a sentence about Hookline, which names the collector. */
export async function sendLog(
  { project, roots, policy }: Site & { readonly policy: Policy },
  mask: Mask,
): Promise<void> {
  const otlp = policy.log?.otlp;
  if (!otlp) return;
  const saved = Object.entries(util.parseEnv(readText(otelVariablesFile(roots)) ?? ""));
  Object.assign(process.env, Object.fromEntries(saved.filter(([name]) => name.startsWith("OTEL_"))));
  const collector = (await import("./otlp.js")).collectorAt(otlp, mask);
  if (!collector) return;

  const folder = logFolder(project, roots);
  const progress = path.join(folder, "sent.json");
  try {
    await withLock(progress, async () => {
      const offsets = readOffsets(progress, folder);
      for (const batch of batchesIn(folder, offsets)) {
        if (batch.length > 0) await collector.send(batch);
        const sent = segmentsIn(folder).map((segment) => [path.basename(segment), offsets.get(segment) ?? 0]);
        writeRecord(progress, { version: 1, sent: Object.fromEntries(sent) });
      }
    });
  } catch (error) {
    // Another process is sending, and what it leaves goes with the next turn.
    if (codeOf(error) !== "ELOCKED") throw new Error(`cannot send it to ${collector.address}: ${causeOf(error)}`);
  } finally {
    await collector.close();
  }
}

function readOffsets(progress: string, folder: string): Offsets {
  const sent = Object.entries(objectOr(readOwnRecord(progress)?.sent));
  return new Map(sent.map(([name, offset]) => [path.join(folder, name), Number(offset) || 0]));
}

/** A connection that fails at each of a name's addresses has a code and no message. */
function causeOf(error: unknown): string {
  return messageOf(error) || (codeOf(error) ?? "the request failed");
}
