// Makes a clone ready to run: installs the locked dependencies if they changed, then builds.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const stamp = "node_modules/.lockfile-hash";
const locked = createHash("sha256").update(readFileSync("package-lock.json")).digest("hex");

if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== locked) {
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund", { stdio: "inherit" });
  writeFileSync(stamp, locked);
}
await import("./build.mjs");
