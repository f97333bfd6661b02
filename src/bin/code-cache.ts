import fs from "node:fs";
import path from "node:path";
import vm from "node:vm";
import type * as PerCall from "../runtime/per-call.js";
import { writePrivate } from "../store/private.js";
import { rootsOf } from "../store/roots.js";

/** V8 accepts a stale cache for any source of the same length, so the build names each cache by the bundle's hash. */
declare const BUILD_HASH: string;

/** Runs the per-call bundle from V8's code cache, which spares parsing and compiling it on every tool call. */
export async function runPerCallBundle(args: readonly string[]): Promise<number> {
  const file = path.join(__dirname, "per-call.cjs");
  const cacheFile = path.join(
    rootsOf(process.env).cache,
    "code",
    `${BUILD_HASH}-${process.versions.v8}-${process.arch}`,
  );
  const cachedData = readCache(cacheFile);
  const source = `(function(module,require,__fileUrl){${fs.readFileSync(file, "latin1")}\n})`;
  const script = new vm.Script(source, { filename: file, cachedData });
  const bundle = { exports: {} as typeof PerCall };
  script.runInThisContext()(bundle, require, process.getBuiltinModule("node:url").pathToFileURL(file).href);

  const exitCode = await bundle.exports.main(args);
  // Written after a real run, so that it holds the functions that a run uses.
  if (!cachedData || script.cachedDataRejected) writeCache(cacheFile, script);
  return exitCode;
}

function readCache(file: string): Buffer | undefined {
  try {
    return fs.readFileSync(file);
  } catch {
    return undefined;
  }
}

function writeCache(file: string, script: vm.Script): void {
  const draft = `${file}.${process.pid}`;
  try {
    writePrivate(draft, script.createCachedData(), "w");
    fs.renameSync(draft, file);
  } catch {
    // Without a cache, calls are only slower.
  }
}
