import type { Invocation } from "../walk/invocation.js";

const OUTPUT =
  "-o --output --out --outfile --out-file --output-file --outDir --outdir --out-dir --output-dir --output-path " +
  "--outputFile --dest --destination --pack-destination --log-file --logfile --junitxml --report-file -out";

/** For a program without a row, the flags that mean the same nearly everywhere. */
export function otherProgram(call: Invocation): undefined {
  if (!call.args.some((arg) => arg[0] === "-")) return;
  const options = call.options(OUTPUT);
  // `-o json` names a format.
  const isPath = (value: string) => (/[./]/.test(value) && !/[={:]/.test(value)) || call.isFolder(value);
  for (const file of options.values(OUTPUT).filter(isPath))
    call.write(file, { recursive: call.isFolder(file), manner: "some" });
  if (options.has("--write --fix --in-place --inplace") && !options.has("--dry-run --check --diff")) {
    call.write(options.operands.filter(isPath), { recursive: true, manner: "some" });
  }
}
