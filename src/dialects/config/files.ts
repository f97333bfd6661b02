import fs from "node:fs";
import { attempt, messageOf } from "../../model/errors.js";
import { type JsonObject, objectOr } from "../../model/json.js";
import { namesIn, readRecord, statOf } from "../../system/store/read.js";
import type { Damage, Diagnostic } from "../diagnostic.js";
import type { ParsedHook } from "../hook.js";

const LIMIT_MIB = 4;

/** What an agent makes of one configuration file. */
export interface ParsedFile<Hook extends ParsedHook = ParsedHook> {
  readonly hooks: readonly Hook[];
  readonly diagnostics: readonly Diagnostic[];
  /** The whole file. Empty if the agent discards it. */
  readonly settings: JsonObject;
}

export function emptyFile(...diagnostics: Diagnostic[]): ParsedFile<never> {
  return { hooks: [], diagnostics, settings: {} };
}

/**
 * Parses a configuration file, BOM and all. A missing file is an empty one; one that cannot be read is a diagnostic.
 * With `strict`, so is one that is not UTF-8.
 */
export async function loadFile<Parsed>(
  file: string,
  parse: (text: string, file: string) => Parsed | Promise<Parsed>,
  { damage = "file", strict = false }: { damage?: Damage; strict?: boolean } = {},
): Promise<Parsed | ParsedFile<never>> {
  let text: string;
  try {
    const stats = statOf(file);
    if (!stats) return emptyFile();
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size > LIMIT_MIB * 2 ** 20) throw new Error(`it is larger than the limit of ${LIMIT_MIB} MiB`);
    text = new TextDecoder("utf-8", { fatal: strict, ignoreBOM: true }).decode(fs.readFileSync(file));
  } catch (error) {
    const message = `failed to read hooks config ${file}: ${messageOf(error)}`;
    return emptyFile({ code: "unreadable", file, path: "$", message, damage });
  }
  return parse(text, file);
}

/** A JSON file that the agent keeps for itself. Like the agent, we take a damaged one for empty. */
export function readAgentRecord(file: string): JsonObject {
  return attempt(() => readRecord(file)) ?? {};
}

/** The names in a folder; none for a file, or a folder that is closed to us. */
export function readableNamesIn(folder: string): string[] {
  return attempt(() => namesIn(folder)) ?? [];
}

export function isFolder(folder: string): boolean {
  return attempt(() => statOf(folder)?.isDirectory()) ?? false;
}

export function realPathOf(folder: string): string {
  return attempt(() => fs.realpathSync.native(folder)) ?? folder;
}

/** The object under `key`, or an empty one. */
export function tableAt(parent: JsonObject, key: string): JsonObject {
  return objectOr(parent[key]);
}
