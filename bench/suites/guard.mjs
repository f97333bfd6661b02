// The guard's time grows in step with a command's size, up to ten times the longest real command.
import { guardInSetting } from "../../scripts/measure/guard-setting.mjs";
import { interleave, report } from "../measure.mjs";

/** A little above the longest command in the traffic that scripts/measure/guard-traffic.mjs reads. */
const LONGEST_REAL = 8_000;

const filled = (size, piece) =>
  Array.from({ length: Math.ceil(size / piece(1000).length) }, (_, at) => piece(at)).join("");
const SHAPES = {
  "a list of commands": (size) => filled(size, (at) => `cp src/a.ts build/a${at}.ts && git status | head -${at};\n`),
  "one command's operands": (size) => `rm -f ${filled(size, (at) => `build/file-${at}.js `)}`,
  "variables and substitutions": (size) => filled(size, (at) => `v${at}=$(echo build/${at}); touch "$v${at}"\n`),
  "a here-document": (size) => `cat > notes.md <<EOF\n${filled(size, (at) => `Line ${at} of $HOME, rm -rf /\n`)}EOF`,
  "inline Python": (size) => `python3 - <<'EOF'\n${filled(size, (at) => `print(open("f${at}.txt").read())\n`)}EOF`,
};

export default async function () {
  const verdictOn = await guardInSetting();
  for (const [name, shape] of Object.entries(SHAPES)) {
    const judging = (command) => async () => {
      const { reason } = await verdictOn("Bash", { command });
      if (reason) throw new Error(reason);
    };
    const variants = { real: judging(shape(LONGEST_REAL)), tenfold: judging(shape(10 * LONGEST_REAL)) };
    const { real, tenfold } = await interleave(variants, { rounds: 5, warmUp: 1 });
    report(`${name}, ten times the size`, tenfold / real, { limit: 20, note: `${Math.round(tenfold)} ms` });
  }
}
