// A part that has its own copy of a class would fail `instanceof`, so a part can borrow from the main bundle instead.
import path from "node:path";
import { build } from "esbuild";
import { RUNTIME } from "./options.mjs";

const BORROWED = /"borrow (\S+) (\w+)"/g;

/** A plugin that takes each module of the main bundle, which `metafile` describes, from there. */
export function borrowFrom(metafile) {
  const [{ inputs }] = Object.values(metafile.outputs);
  return {
    name: "borrow",
    setup(plugin) {
      plugin.onResolve({ filter: /^\.\/per-call\.cjs$/ }, () => ({ external: true }));
      plugin.onLoad({ filter: /\.[jt]s$/, namespace: "file" }, async ({ path: absolute }) => {
        const file = path.relative(".", absolute).replaceAll("\\", "/");
        if (!inputs[file]?.bytesInOutput) return undefined;
        const borrow = (name) => `export const ${name} = /* @__PURE__ */ lend("borrow ${file} ${name}");`;
        const lend = 'function lend(key) { return require("./per-call.cjs").lend(key); }';
        return { contents: [lend, ...(await exportsOf(file)).map(borrow)].join("\n") };
      });
    },
  };
}

/** The source of the main bundle's `lend`, which has just what these parts borrow. */
export function lenderOf(parts) {
  const wanted = new Map(
    parts.flatMap(({ text }) => [...text.matchAll(BORROWED)].map(([key, ...from]) => [key, from])),
  );
  const imports = [...wanted.values()].map(([file, name], at) => `import { ${name} as lent${at} } from "./${file}";`);
  const cases = [...wanted.keys()].map((key, at) => `case ${key}: return lent${at};`);
  return `${imports.join("\n")}\nexport function lend(key) { switch (key) { ${cases.join("\n")} } }`;
}

async function exportsOf(file) {
  const { metafile } = await build({ ...RUNTIME, entryPoints: [file], format: "esm", metafile: true, write: false });
  return Object.values(metafile.outputs)[0].exports;
}
