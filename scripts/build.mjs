// Builds dist/: the programs, the library, the page, the policy's schema and the licence notices.
// build-types.mjs adds the types.
import { createHash } from "node:crypto";
import { chmodSync, rmSync } from "node:fs";
import { bundleAsyncScript } from "./build/async-script.mjs";
import { bundle, commonJs, esModules } from "./build/bundle.mjs";
import { lightLockHelpers } from "./build/lock-helpers.mjs";
import { writeNotices } from "./build/notices.mjs";
import { buildPage } from "./build/page.mjs";
import { withoutPluginProtocols } from "./build/plugin-protocols.mjs";
import { writeSchema } from "./build/schema.mjs";
import { Vendor } from "./build/vendor.mjs";

rmSync("dist", { recursive: true, force: true });
const vendor = new Vendor();
const plugins = [vendor.plugin, lightLockHelpers];

/** Each file that a call opens costs it a hundredth of Node's start-up. These modules take their imports with them. */
const COMMON_CHUNKS = [
  { name: "core", tags: ["$initial"] },
  // In the guard's chunk, these would bring it to events that have no other use for it.
  { name: "small", test: /[\\/](?:allow-code|search-path|agents[\\/]resident)\.ts$/ },
  { name: "protocol", test: /agents[\\/]common[\\/](?:protocol|variables)\.ts$/ },
  { name: "guard", test: /guard[\\/]run\.ts$/ },
  { name: "turns", test: /history[\\/]turns[\\/](?:conversation|open)\.ts$/ },
  { name: "look", test: /history[\\/](?:save-first|call-end)\.ts$/ },
];

/** Each `import()` starts a chunk, and what every call needs is in the first file. src/bin/code-cache.ts runs them. */
function perCallChunks() {
  const asFunction = { postBanner: "(function (exports, require, module, __filename) {", postFooter: "})" };
  const output = {
    ...commonJs,
    ...asFunction,
    chunkFileNames: "per-call-[name]-[hash].cjs",
    codeSplitting: { groups: COMMON_CHUNKS },
  };
  return bundle({
    input: "src/runtime/per-call.ts",
    preserveEntrySignatures: "allow-extension",
    plugins: [...plugins, withoutPluginProtocols],
    output,
  });
}

/** A process that has loaded one file goes on working while Hookline is upgraded. */
function inOneFile(name, input) {
  return bundle({ input: { [name]: input }, plugins, output: { ...commonJs, codeSplitting: false } });
}

/** Left readable, since embedders and hook authors meet this code in their stack traces. */
function modules(define) {
  const input = [
    ...["index", "hook", "ai-sdk"].map((name) => `src/api/${name}.ts`),
    ...["run-module", "module-loader", "stand-in"].map((name) => `src/bin/${name}.ts`),
  ];
  return bundle({
    input,
    plugins,
    define,
    output: { ...esModules, minify: false, chunkFileNames: "library-[name]-[hash].js" },
  });
}

function hashOf(chunks) {
  const hash = createHash("sha256");
  for (const { code } of chunks) hash.update(code);
  return hash.digest("hex").slice(0, 16);
}

async function executable(define) {
  // An old Node must be able to parse it, to say that it is too old.
  await bundle({ input: "src/bin/hookline.ts", target: "node12.22", define, output: commonJs });
  chmodSync("dist/hookline.cjs", 0o755);
}

const cached = await Promise.all([
  perCallChunks(),
  bundleAsyncScript("cli", "src/cli/main.ts", plugins),
  inOneFile("plugin", "src/runtime/plugin.ts"),
  inOneFile("resident", "src/runtime/resident/main.ts"),
]);
const define = { BUILD_HASH: JSON.stringify(hashOf(cached.flat())) };
const [library, page] = await Promise.all([modules(define), buildPage(), executable(define), writeSchema()]);
const vendored = await vendor.write();
writeNotices([...vendored, ...[...cached, library, page].flat().flatMap((chunk) => chunk.moduleIds)]);
