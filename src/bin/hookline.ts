#!/usr/bin/env node
import { runPerCallBundle } from "./code-cache.js";

const args = process.argv.slice(2);
const isPerCall = (args[0] === "hook" || args[0] === "background") && !args.includes("--help") && !args.includes("-h");

const finished = isPerCall ? runPerCallBundle(args) : import("../cli/main.js").then(({ main }) => main(args));
void finished.then((exitCode) => {
  process.exitCode = exitCode;
});
