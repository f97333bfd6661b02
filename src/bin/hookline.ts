#!/usr/bin/env node
import { runPerCallBundle } from "./code-cache.js";
import { runResidentBundle } from "./resident.js";

const args = process.argv.slice(2);

function run(): Promise<number> {
  const command = args.includes("--help") || args.includes("-h") ? undefined : args[0];
  // Exiting at once spares the time that Node takes to tear itself down.
  if (command === "hook" || command === "background") return runPerCallBundle(args).then(process.exit);
  if (command === "serve") return runResidentBundle(args);
  return import("../cli/main.js").then(({ main }) => main(args));
}

void run().then((exitCode) => {
  process.exitCode = exitCode;
});
