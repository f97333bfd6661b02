// Fails when a folder of src/ imports from one that does not stand before it.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

/** Folders on one line may not import each other. */
const LAYERS = [
  ["model"],
  ["shell"],
  ["dialects"],
  ["effects"],
  ["process"],
  ["llm", "store"],
  ["engine"],
  ["policy", "ai-sdk"],
  ["builtins"],
  ["agents"],
  ["runtime"],
  ["install"],
  ["doctor", "scenarios"],
  ["cli"],
  ["api", "bin"],
];
const IMPORT = /(?:\bfrom|\bimport)\s*\(?\s*"(\.{1,2}\/[^"]+\.js)"/g;

const root = path.resolve(process.argv[2] ?? "src");
const folderOf = (file) => path.relative(root, file).split(path.sep)[0];
const rankOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

const faults = [];
for (const name of readdirSync(root, { recursive: true }).filter((entry) => entry.endsWith(".ts"))) {
  const file = path.join(root, name);
  const folder = folderOf(file);
  if (rankOf(folder) < 0) faults.push(`${name}: ${folder} is not in the list of layers`);
  for (const [, specifier] of readFileSync(file, "utf8").matchAll(IMPORT)) {
    const target = folderOf(path.resolve(path.dirname(file), specifier));
    if (target !== folder && !(rankOf(target) >= 0 && rankOf(target) < rankOf(folder))) {
      faults.push(`${name}: ${folder}/ may not import from ${target}/`);
    }
  }
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
