import { readFileSync } from "node:fs";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));

export const COMMON = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  logLevel: "warning",
  define: { HOOKLINE_VERSION: JSON.stringify(version) },
};

/** Large packages that few calls need: they stay out of the runtime's bundles and are required when used. */
export const ON_DEMAND = ["ai", "@ai-sdk/*", "@modelcontextprotocol/*", "rregex", "yaml", "zod"];

/** For the bundles that agents run. */
export const RUNTIME = {
  ...COMMON,
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  format: "cjs",
  minify: true,
  // Assigning a class's fields is cheaper than defining them.
  tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
  mainFields: ["module", "main"],
  external: ON_DEMAND,
  // Code that runs from a V8 code cache cannot call import().
  supported: { "dynamic-import": false },
  banner: { js: '"use strict";' },
  define: { ...COMMON.define, "import.meta.filename": "__filename" },
};

/** ASCII is the cheapest for V8 to read and to keep, and esbuild leaves other scripts in regex literals. */
export const asAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Leaves the modules that match out of a bundle, which loads them from `file` instead. */
export const keepApart = (filter, file) => ({
  name: file,
  setup: (plugin) => plugin.onResolve({ filter }, () => ({ path: file, external: true })),
});

/** esbuild would copy each of these modules, property by property, for every file that imports it. */
export const plainBuiltins = {
  name: "plain builtins",
  setup(plugin) {
    plugin.onResolve({ filter: /^node:(?:fs|path|vm)$/ }, ({ kind, path, importer }) =>
      kind === "import-statement" && !importer.includes("node_modules") ? { path, namespace: "builtin" } : undefined,
    );
    plugin.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `export default process.getBuiltinModule("${path}");`,
    }));
  },
};
