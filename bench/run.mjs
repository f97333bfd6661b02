// Runs the benchmarks in bench/suites/, or the ones named: `npm run bench -- call memory`.
import { readdirSync } from "node:fs";
import os from "node:os";
import path from "node:path";

const known = readdirSync(new URL("suites", import.meta.url)).map((file) => path.parse(file).name);
const named = process.argv.slice(2);
const unknown = named.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`No such benchmark: ${unknown.join(", ")}. There are: ${known.join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${os.type()} ${os.arch()}, ${os.availableParallelism()} cores`);
for (const name of named.length > 0 ? named : known) {
  console.log(`\n${name}`);
  await (await import(`./suites/${name}.mjs`)).default();
}
