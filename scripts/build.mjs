// Builds dist/: the bundles that agents run and their loader, the commands and the library, the types and the schema.
import { execSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { toJsonSchema } from "@valibot/to-json-schema";
import { build } from "esbuild";
import { asAscii, COMMON, keepApart, ON_DEMAND, plainBuiltins, RUNTIME } from "./build/options.mjs";
import { buildPerCall } from "./build/per-call.mjs";

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");

await build({
  ...RUNTIME,
  entryPoints: { hookline: "src/bin/hookline.ts" },
  supported: {},
  plugins: [keepApart(/cli\/main\.js$/, "./cli.js"), plainBuiltins],
  define: { BUILD_HASH: JSON.stringify(await buildPerCall()) },
});
chmodSync("dist/hookline.cjs", 0o755);

// One file each, so that an agent that has loaded it goes on working while Hookline is upgraded.
await build({ ...RUNTIME, entryPoints: { plugin: "src/runtime/plugin.ts" } });
const resident = await build({
  ...RUNTIME,
  write: false,
  entryPoints: { resident: "src/runtime/resident/main.ts" },
  // Bundled, the MCP package sheds what a stdio server never uses, and the memory that it would take.
  external: [...ON_DEMAND.filter((name) => !/modelcontextprotocol|zod/.test(name)), "@modelcontextprotocol/client"],
  // It imports "zod/v4". Our own import of "zod" is on demand, and would keep all of that in.
  plugins: [keepApart(/^zod$/, "zod")],
});
for (const file of resident.outputFiles) writeFileSync(file.path, asAscii(file.text));

const library = readdirSync("src/api").map((name) => [path.parse(name).name, `src/api/${name}`]);
await build({
  ...COMMON,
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
});

await build({ ...COMMON, entryPoints: ["src/policy/schema.ts"], outfile: "dist/schema.js", format: "esm" });
const { policySchema } = await import("../dist/schema.js");
rmSync("dist/schema.js");
// Checks and transforms that JSON Schema cannot state are left to Hookline itself.
const schema = toJsonSchema(policySchema(), { typeMode: "input", errorMode: "ignore" });
writeFileSync("dist/hookline.schema.json", `${JSON.stringify({ title: "hookline.toml", ...schema }, null, 2)}\n`);

execSync(`"${path.resolve("node_modules/.bin/tsc")}" --noCheck`, { stdio: "inherit" });
