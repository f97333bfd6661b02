// Builds dist/: the per-call bundle and its loader, the commands and the library, the types and the JSON Schema.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { toJsonSchema } from "@valibot/to-json-schema";
import { build } from "esbuild";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const common = { bundle: true, platform: "node", target: "node20.19", logLevel: "warning" };
const define = { HOOKLINE_VERSION: JSON.stringify(version) };

/** Large packages that few calls need: they stay out of the per-call bundle and are required when used. */
const ON_DEMAND = ["ai", "@ai-sdk/*", "@modelcontextprotocol/*", "rregex", "yaml", "zod"];

/** Leaves the modules that match out of a bundle, which loads them from `file` instead. */
const keepApart = (filter, file) => ({
  name: file,
  setup: (plugin) => plugin.onResolve({ filter }, () => ({ path: file, external: true })),
});

rmSync("dist", { recursive: true, force: true });

const runtime = {
  ...common,
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  format: "cjs",
  minify: true,
  mainFields: ["module", "main"],
  external: ON_DEMAND,
  // Code that runs from a V8 code cache cannot call import().
  supported: { "dynamic-import": false },
  define: { ...define, "import.meta.url": "__fileUrl" },
};
// What runs once in a conversation, and knows every agent's files, is not read on each tool call.
await build({ ...runtime, entryPoints: { "missing-events": "src/runtime/missing-events.ts" } });
const knowsItsFile = { js: '"use strict";const __fileUrl=require("node:url").pathToFileURL(__filename).href;' };
// Only a policy with [[hook]] pays for the engine.
await build({ ...runtime, entryPoints: { "run-hooks": "src/builtins/hooks/run-hooks.ts" }, banner: knowsItsFile });
await build({
  ...runtime,
  entryPoints: { "per-call": "src/runtime/per-call.ts" },
  plugins: [keepApart(/missing-events\.js$/, "./missing-events.cjs"), keepApart(/run-hooks\.js$/, "./run-hooks.cjs")],
});
// One file each, so that an agent that has loaded it goes on working while Hookline is upgraded.
const longLived = {
  ...runtime,
  banner: knowsItsFile,
};
await build({ ...longLived, entryPoints: { plugin: "src/runtime/plugin.ts" } });
// Bundled, the MCP package sheds what a stdio server never uses, which is a third of the server's memory.
await build({
  ...longLived,
  entryPoints: { resident: "src/runtime/resident/main.ts" },
  external: [...ON_DEMAND.filter((name) => !/modelcontextprotocol|zod/.test(name)), "@modelcontextprotocol/client"],
  // The MCP package imports "zod/v4". Our own import of "zod" is on demand, and would keep all of it in.
  plugins: [keepApart(/^zod$/, "zod")],
});

// The loader reads the bundle as Latin-1, the cheapest decoding, and esbuild leaves other scripts in regex literals.
const perCall = readFileSync("dist/per-call.cjs", "utf8").replace(
  /[\u0080-\uffff]/g,
  (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
);
writeFileSync("dist/per-call.cjs", perCall);

const buildHash = createHash("sha256").update(perCall).digest("hex").slice(0, 16);
await build({
  ...common,
  entryPoints: { hookline: "src/bin/hookline.ts" },
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  format: "cjs",
  minify: true,
  plugins: [keepApart(/cli\/main\.js$/, "./cli.js")],
  define: { BUILD_HASH: JSON.stringify(buildHash) },
});
chmodSync("dist/hookline.cjs", 0o755);

const library = readdirSync("src/api").map((name) => [path.parse(name).name, `src/api/${name}`]);
await build({
  ...common,
  entryPoints: {
    cli: "src/cli/main.ts",
    "stand-in": "src/bin/stand-in.ts",
    "run-module": "src/bin/run-module.ts",
    "module-loader": "src/bin/module-loader.ts",
    ...Object.fromEntries(library),
  },
  outdir: "dist",
  format: "esm",
  splitting: true,
  packages: "external",
  define,
});

await build({ ...common, entryPoints: ["src/policy/schema.ts"], outfile: "dist/schema.js", format: "esm", define });
const { policySchema } = await import("../dist/schema.js");
rmSync("dist/schema.js");
// Checks and transforms that JSON Schema cannot state are left to Hookline itself.
const schema = toJsonSchema(policySchema(), { typeMode: "input", errorMode: "ignore" });
writeFileSync("dist/hookline.schema.json", `${JSON.stringify({ title: "hookline.toml", ...schema }, null, 2)}\n`);

execSync(`"${path.resolve("node_modules/.bin/tsc")}" --noCheck`, { stdio: "inherit" });
