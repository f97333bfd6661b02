import { isOneOf, Options } from "../options.js";
import { childOf } from "../paths.js";
import { expandPattern } from "../walk/expand.js";
import type { Invocation, Program, Programs } from "../walk/invocation.js";
import { expandBraces } from "../wildcard.js";

const CHECKING = "--check --diff --dry-run --check-only --list-different --stdout";
const SETTINGS =
  "--config --config-path --ignore-path --ignore-pattern --exclude --extend-exclude --ext --parser --plugin " +
  "--line-length --profile --select --ignore --style --format --log-level --stdin-filepath";

/** Programs that change the files that they are given, always or with some flag. */
export const editorPrograms = (): Programs => ({
  "sed gsed": (call) => {
    // BSD's `-i` takes its suffix as an argument of its own.
    const args = call.args.filter((arg, at) => call.args[at - 1] !== "-i" || !/^(?:\.\w+)?$/.test(arg));
    const options = new Options(args, "-e -f -l -i? -I? --expression --file");
    const hasScript = options.has("-e -f --expression --file");
    const files = options.operands.slice(hasScript ? 0 : 1);
    const suffix = options.value("-i -I --in-place");
    call.read(options.values("-f --file"));
    call.touch(options.hasAbbreviated("-i -I --in-place") ? "write" : "read", files);
    if (suffix) call.write(files.map((file) => file + suffix));
    for (const script of hasScript ? options.values("-e --expression") : options.operands.slice(0, 1)) {
      const [, verb, file] = /(?:^|[\d$/;]) ?[gp]?([wr]) ([\w./~-]+)$/.exec(script.slice(-300)) ?? [];
      if (file) call.touch(verb === "w" ? "write" : "read", file);
    }
  },
  "awk gawk mawk nawk": (call) => {
    const options = call.options("-F -v -f -i -e --file --include --assign", true);
    const program = options.has("-f -e --file") ? (options.value("-e") ?? "") : (options.operands.shift() ?? "");
    const files = options.operands.filter((operand) => !/^\w+=/.test(operand));
    call.touch(options.values("-i --include").includes("inplace") ? "write" : "read", files);
    for (const [, operator, text = ""] of program.matchAll(
      /(?:(?<![=<>])(>>?|getline ?\w* ?<|system\() ?)?"((?:[^"\\\n]|\\.)*)"/g,
    )) {
      if (operator === "system(") call.script("posix", text);
      else if (operator?.startsWith("getline")) call.read(text);
      else if (operator && program.includes("print") && /[./]/.test(text)) call.write(text);
    }
  },
  "jq gojq jaq": (call) => {
    const args = [...call.args];
    for (let at = 0; at < args.length; at++) {
      if (isOneOf(args[at], "--rawfile --slurpfile")) call.read(args[at + 2]);
      if (isOneOf(args[at], "--arg --argjson --rawfile --slurpfile")) args.fill("-M", at, at + 3);
    }
    const options = new Options(args, "--indent -L");
    if (!options.has("--args --jsonargs")) call.read(options.operands.slice(options.has("-f --from-file") ? 0 : 1));
  },
  yq: (call) => {
    const options = call.options("-o -p -I --output-format --input-format");
    const operands = options.operands.slice(isOneOf(options.operands[0], "e eval ea eval-all") ? 1 : 0);
    call.touch(
      options.has("-i --inplace --in-place") ? "write" : "read",
      operands.slice(operands.length > 1 || /^\.(?!\.?\/)/.test(operands[0] ?? "") ? 1 : 0),
    );
  },
  sd: (call) =>
    call.touch(call.options().has("-p --preview") ? "read" : "write", call.options("-f -n").operands.slice(2)),
  "vi vim nvim nano emacs ed ex pico micro sudoedit": (call) => {
    const options = call.options("-c -S -u --cmd --eval");
    call.touch(
      options.has("-R") ? "read" : "write",
      options.operands.filter((operand) => operand[0] !== "+"),
    );
  },
  "dos2unix unix2dos mogrify optipng jpegoptim": (call) => call.write(call.options().operands),
  "convert magick ffmpeg": (call) => call.write(call.args.findLast((arg) => arg !== "-y" && arg !== "-n")),
  "pdflatex xelatex lualatex latexmk": (call) => {
    const folders = call.options("-output-directory -outdir").values("-output-directory --output-directory -outdir");
    call.write(folders, { recursive: true, manner: "some" });
  },
  "dotenv-linter": (call) => call.touch(call.args[0] === "fix" ? "write" : "read", call.options().operands),
  patch: (call) => {
    const options = call.options("-p -i -o -d -r -F -B -z --input --output --directory --strip");
    if (options.has("--dry-run")) return;
    call.enter(options.value("-d --directory"));
    const [file, source = options.value("-i --input") ?? "-"] = options.operands;
    const named = options.value("-o --output") ?? file;
    call.write(named ?? filesInDiff(call.open(source)(), Number(options.value("-p --strip") ?? 0)));
  },
  prettier: formatter("-w --write"),
  "eslint stylelint markdownlint markdownlint-cli markdownlint-cli2 oxlint standard": formatter("--fix"),
  "gofmt goimports gofumpt shfmt codespell typos": formatter("-w --write --write-changes"),
  "clang-format autopep8 yapf autoflake": formatter("-i --in-place"),
  rubocop: formatter("-a -A --autocorrect --autocorrect-all"),
  biome: formatter("--write --apply --fix", 1),
  "black isort rustfmt mdformat stylua pyupgrade doctoc": formatter(),
  ruff: (call) => formatter(call.args[0] === "format" ? undefined : "--fix", 1)(call),
});

/** The files that a unified diff changes. */
export function filesInDiff(diff: string, strip: number): string[] {
  const names = [...diff.matchAll(/^--- ([^\t\n\r]+).*\r?\n\+\+\+ ([^\t\n\r]+)|^rename from (.+)\nrename to (.+)/gm)];
  return names.flatMap(([, before, after, from, to]) => {
    if (from && to) return [from, to];
    return [before ?? "", after ?? ""]
      .filter((name) => name !== "/dev/null")
      .map((name) => name.split("/").slice(strip).join("/"));
  });
}

/** It writes with one of `writing`, or without such a list unless it is only checking. */
function formatter(writing?: string, skips = 0): Program {
  return (call: Invocation) => {
    const options = call.options(SETTINGS);
    const isWriting = writing ? options.has(writing) : !options.has(`${CHECKING} -c`);
    const operands = options.operands.slice(skips).flatMap(expandBraces);
    // A pattern for a whole tree is judged as that tree is: the formatter has its own list of files to leave alone.
    const files = operands.flatMap((operand) =>
      operand.includes("**")
        ? childOf(operand.slice(0, operand.indexOf("**")) || ".", "")
        : expandPattern(operand, call, call.walk),
    );
    if (isWriting) call.write(files.length > 0 ? files : ".", { recursive: true, manner: "some" });
    else call.read(files, { recursive: true, manner: "search" });
  };
}
