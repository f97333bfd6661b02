// Every tool call pays for the size of the per-call bundle, so it holds only what most calls need. Whatever it imports
// on demand becomes a part: a bundle of its own, with its own copies of the modules that the two share.
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { plainBuiltins, RUNTIME } from "./options.mjs";

/** These are parts too, but their callers cannot wait for an import: each function becomes one that loads the part. */
const FORWARDED = /[\\/](?:(?:cmd|inline|powershell|sql)[\\/]index|policy[\\/]parse)\.ts$/;

/** Gives a hash of all that it wrote. */
export async function buildPerCall() {
  const parts = {};
  const entryPoints = { "per-call": "src/runtime/per-call.ts" };
  const main = await build({ ...RUNTIME, entryPoints, plugins: [splitOff(parts), plainBuiltins], write: false });
  const rest = await build({ ...RUNTIME, entryPoints: parts, plugins: [plainBuiltins], write: false });

  const hash = createHash("sha256");
  for (const file of [...main.outputFiles, ...rest.outputFiles]) {
    // The loader reads Latin-1, the cheapest decoding, and esbuild leaves other scripts in regex literals.
    const ascii = file.text.replace(
      /[\u0080-\uffff]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
    writeFileSync(file.path, `(function(module,require,__filename){${ascii}})`);
    hash.update(ascii);
  }
  return hash.digest("hex").slice(0, 16);
}

function splitOff(parts) {
  function partFor(file) {
    const name = `part-${path.relative("src", file).replace(/\.ts$/, "").split(path.sep).join("-")}`;
    parts[name] = file;
    return `./${name}.cjs`;
  }
  return {
    name: "parts",
    setup(plugin) {
      plugin.onResolve({ filter: /^\..*\.js$/ }, ({ kind, path: specifier, resolveDir }) => {
        const file = path.resolve(resolveDir, specifier.replace(/js$/, "ts"));
        if (kind === "dynamic-import") return { path: partFor(file), external: true };
        return FORWARDED.test(file) ? { path: file, namespace: "forwarded" } : undefined;
      });
      plugin.onResolve({ filter: /^\.\/part-/ }, () => ({ external: true }));
      plugin.onLoad({ filter: /./, namespace: "forwarded" }, async ({ path: file }) => {
        const forward = (name) => `export const ${name} = (...args) => require("${partFor(file)}").${name}(...args);`;
        return { contents: (await exportsOf(file)).map(forward).join("\n") };
      });
    },
  };
}

async function exportsOf(file) {
  const { metafile } = await build({ ...RUNTIME, entryPoints: [file], format: "esm", metafile: true, write: false });
  return Object.values(metafile.outputs)[0].exports;
}
