import fs from "node:fs";
import { attempt } from "../model/errors.js";
import { CachedChunks, cacheFolder } from "./code-cache.js";

/** Lends the code cache of this account's hook calls to another program, and adds to it what that has compiled. */
export async function withOwnCache<Result>(work: (chunks: CachedChunks) => Promise<Result>): Promise<Result> {
  const chunks = new CachedChunks(ownCacheFolder());
  const result = await work(chunks);
  // The program may have removed the folder. Without a cache, the next one is only slower.
  if (ownCacheFolder()) attempt(() => chunks.save());
  return result;
}

/**
 * The folder that this account's hook calls have made. A command makes none, so one that only reads leaves no trace.
 * `sudo` may keep HOME, and root must not run code that the user can write.
 */
function ownCacheFolder(): string | undefined {
  return attempt(() => {
    const folder = cacheFolder();
    const { uid } = fs.lstatSync(folder);
    return uid === (process.geteuid?.() ?? uid) ? folder : undefined;
  });
}
