import fs from "node:fs";
import path from "node:path";
import vm from "node:vm";
import { writePrivate } from "../system/store/private.js";
import { rootsOf } from "../system/store/roots.js";

/** The build fills in a hash of the chunks. */
declare const BUILD_HASH: string;

/** A cache holds the functions that have run so far, so each of a chunk's first uses adds to it. */
const FILLING_USES = 16;
/** After those, this share of the calls do. */
const REFILL_SHARE = 0.01;

interface Chunk {
  readonly script: vm.Script;
  readonly module: { exports: unknown };
  /** How often its cache has been written. The cache holds this in its last byte. */
  readonly fills: number;
}

/** V8 accepts a stale cache for any source of the same length, so each build has its own. */
export function cacheFolder(): string {
  return path.join(rootsOf(process.env).cache, "code", `${BUILD_HASH}-${process.versions.v8}-${process.arch}`);
}

/** Loads the chunks beside this file, each a function around CommonJS, through V8's code cache, which spares compiling them. */
export class CachedChunks {
  private readonly chunks = new Map<string, Chunk>();

  /** Without a folder, the chunks are compiled and nothing is stored. */
  constructor(private readonly folder: string | undefined) {}

  readonly require = (name: string): unknown => {
    if (path.dirname(name) !== ".") return require(name);
    if (!name.startsWith("./")) return process.getBuiltinModule(name) ?? require(name);
    return (this.chunks.get(name) ?? this.load(name)).module.exports;
  };

  /** Loads a file that is plain CommonJS, with no function around it. */
  requireModule(name: string): unknown {
    return this.load(name, (code) => `(function (exports, require, module, __filename) {${code}\n})`).module.exports;
  }

  /** Stores what this process has compiled, in the caches that are due. */
  save(): void {
    if (!this.folder) return;
    const isRefill = Math.random() < REFILL_SHARE;
    for (const [name, { script, fills }] of this.chunks) {
      if (fills >= FILLING_USES && !isRefill) continue;
      const file = path.join(this.folder, name);
      const draft = `${file}.${process.pid}`;
      const cache = [script.createCachedData(), Buffer.of(Math.min(fills + 1, FILLING_USES))];
      writePrivate(draft, Buffer.concat([...cache, ...cache]), "w");
      fs.renameSync(draft, file);
    }
  }

  private load(name: string, asFunction = (code: string) => code): Chunk {
    const filename = path.join(import.meta.dirname, name);
    const source = asFunction(readBriefly(filename).toString());
    const cache = this.folder ? readCache(path.join(this.folder, name)) : undefined;
    const script = new vm.Script(source, { filename, cachedData: cache?.subarray(0, -1) });
    const module = { exports: {} };
    const chunk = { script, module, fills: script.cachedDataRejected ? 0 : (cache?.at(-1) ?? 0) };
    this.chunks.set(name, chunk);
    script.runInThisContext()(module.exports, this.require, module, filename);
    return chunk;
  }
}

/** V8 runs a damaged cache unchecked. The file holds it twice, since comparing is far cheaper than loading a checksum. */
function readCache(file: string): Buffer | undefined {
  try {
    const bytes = readBriefly(file);
    const cache = bytes.subarray(0, bytes.length / 2);
    return cache.equals(bytes.subarray(cache.length)) ? cache : undefined;
  } catch {
    return undefined;
  }
}

/** Its pages cost nothing until they are used. */
let buffer = Buffer.allocUnsafeSlow(4 * 1024 * 1024);

/** The bytes last until the next read. Fresh memory for each file would cost more than reading it does. */
function readBriefly(file: string): Buffer {
  const descriptor = fs.openSync(file, "r");
  try {
    for (let size = 0; ; ) {
      const count = fs.readSync(descriptor, buffer, size, buffer.length - size, size);
      if (count === 0) return buffer.subarray(0, size);
      size += count;
      if (size === buffer.length) buffer = Buffer.concat([buffer], 2 * size);
    }
  } finally {
    fs.closeSync(descriptor);
  }
}
