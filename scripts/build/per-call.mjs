// Every tool call pays for the size of the per-call bundle, so it holds only what most calls need. The rest is in parts,
// which the loader in src/bin/code-cache.ts runs when they are first needed.
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { forwardedAs, forwarderOf } from "./forwarding.mjs";
import { asAscii, plainBuiltins, RUNTIME } from "./options.mjs";
import { borrowFrom, lenderOf } from "./sharing.mjs";

const ENTRY = "./src/runtime/per-call.ts";

/** Gives a hash of all that it wrote. */
export async function buildPerCall() {
  const parts = { alone: {}, borrowing: {} };
  const bundle = (options, ...plugins) =>
    build({ ...RUNTIME, ...options, plugins: [...plugins, plainBuiltins], metafile: true, write: false });

  const draft = await bundle({ entryPoints: [ENTRY] }, splitOff(parts));
  // A part that stands alone has its own copy of each module, which keeps what only it needs out of the main bundle.
  const alone = await bundle({ entryPoints: parts.alone });
  const borrowing = await bundle({ entryPoints: parts.borrowing }, borrowFrom(draft.metafile));
  const contents = `export * from "${ENTRY}";\n${lenderOf(borrowing.outputFiles)}`;
  const stdin = { contents, resolveDir: "." };
  const main = await bundle({ stdin, outdir: undefined, outfile: "dist/per-call.cjs" }, splitOff(parts));

  const hash = createHash("sha256");
  for (const file of [main, alone, borrowing].flatMap(({ outputFiles }) => outputFiles)) {
    const ascii = asAscii(file.text);
    writeFileSync(file.path, `(function(module,require,__filename){${ascii}})`);
    hash.update(ascii);
  }
  return hash.digest("hex").slice(0, 16);
}

function splitOff(parts) {
  function partFor(file, kind) {
    const name = `part-${path.relative("src", file).replace(/\.ts$/, "").split(path.sep).join("-")}`;
    parts[kind][name] = file;
    return `./${name}.cjs`;
  }
  return {
    name: "parts",
    setup(plugin) {
      plugin.onResolve({ filter: /^\..*\.js$/ }, ({ kind, path: specifier, resolveDir }) => {
        const file = path.resolve(resolveDir, specifier.replace(/js$/, "ts"));
        if (kind === "dynamic-import") return { path: partFor(file, "alone"), external: true };
        return forwardedAs(file) ? { path: file, namespace: "forwarded" } : undefined;
      });
      plugin.onResolve({ filter: /^\.\/part-/ }, () => ({ external: true }));
      plugin.onLoad({ filter: /./, namespace: "forwarded" }, async ({ path: file }) => ({
        contents: await forwarderOf(file, partFor(file, forwardedAs(file))),
      }));
    },
  };
}
