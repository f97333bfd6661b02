// What the standard libraries of Python and JavaScript do for a hook.
import { type Mark, type Print, UNKNOWN } from "../code.js";
import type { Trail } from "../trail.js";
import { anyOf, isStdin, jsonOf, NOT_KNOWN, nameOf, optionsOf, plain, STDIN, stringOf, type Value } from "./values.js";

export interface Call {
  readonly args: readonly Value[];
  readonly named: Readonly<Record<string, Value>>;
  readonly mark: Mark;
}

export const EXIT = /^(?:(?:sys|process|Deno)\.exit|os\._exit|exit|quit|SystemExit)$/;
/** Python's ways to exit by an exception, which a handler can catch. */
export const RAISES_EXIT = /^(?:sys\.exit|exit|quit|SystemExit)$/;
const ANSWER_KEYS = ["hookSpecificOutput", "decision", "permissionDecision", "continue", "systemMessage"];
const ENVIRONMENT = /^(?:os\.environ|(?:process|Bun|Deno)\.env)$/;
const STANDARD_INPUT = /^(?:sys|process|Bun|Deno)\.stdin$/;
const TAKES_PATH =
  /^(?:open|pathlib\.Path|os\.(?:path\.(?:exists|isfile|isdir)|listdir|makedirs)|fs\.(?:promises\.)?(?:exists|read|write|append|stat|mkdir|access)\w*|Bun\.file)$/;
/** These start a program, or a logger, that writes where the hook does. */
const MAY_PRINT = /^(?:subprocess\.(?:run|call|check_call|Popen)|os\.(?:system|exec\w+)|child_process\.|logging\.)/;

/** A member of something that the code does not define. */
export function outsideMember(name: string, key: string, mark: Mark, trail: Trail): Value {
  if (ENVIRONMENT.test(name) && key !== "get") return variable(key, mark, trail);
  if (`${name}.${key}` === "sys.argv.1" || `${name}.${key}` === "process.argv.2") trail.argument ??= mark;
  if (!STANDARD_INPUT.test(`${name}.${key}`)) return { kind: "outside", name: `${name}.${key}` };
  trail.readsStdin = true;
  return STDIN;
}

/** Undefined for a function that is not known here. */
export function callLibrary(name: string, { args, named, mark }: Call, trail: Trail): Value | undefined {
  const [first, second] = args;
  if (/^(?:json\.loads?|JSON\.parse)$/.test(name)) {
    if (isStdin(first)) return { kind: "payload", path: [] };
    return anyOf(optionsOf(first).filter(({ kind }) => kind === "payload"));
  }
  if (/^(?:json\.dumps|JSON\.stringify)$/.test(name)) return asJson(first);
  if (name === "os.getenv" || ENVIRONMENT.test(name.replace(/\.get$/, ""))) {
    const isCwd = stringOf(second) === ".";
    return variable(stringOf(first), mark, trail, second && stringOf(second) ? (isCwd ? "cwd" : "other") : undefined);
  }
  if (name === "input" || (TAKES_PATH.test(name) && /^(?:0|\/dev\/stdin)$/.test(stringOf(first)))) {
    trail.readsStdin = true;
    return STDIN;
  }
  if (/^(?:os\.)?path\.join$/.test(name)) {
    const joined = args.map(stringOf).join("/");
    // One that is built on the current folder is meant to be used, even if that cannot be followed.
    if (stringOf(first) === ".") trail.usePath(joined, mark);
    return plain(joined);
  }
  if (/^(?:process\.cwd|os\.getcwd)$/.test(name)) return plain(".");
  if (/^(?:os|process)\.chdir$/.test(name)) trail.hasChangedFolder = true;
  if (TAKES_PATH.test(name)) trail.usePath(stringOf(first), mark);
  if (MAY_PRINT.test(name) && !named.capture_output) trail.mayPrint("stderr", mark);

  const stream = streamOf(name, name === "json.dump" ? second : named.file, first);
  if (!stream) return undefined;
  const printed = name === "json.dump" ? [asJson(first)] : name.startsWith("fs.") ? args.slice(1, 2) : args;
  const isAnswer = (value: Value) => value.kind === "table" && ANSWER_KEYS.some((key) => value.fields.has(key));
  if (stream === "stdout" && optionsOf(printed[0]).some(isAnswer)) trail.flaws.push({ kind: "object-printed", mark });
  const rest = name.endsWith(".write") ? [] : printed.slice(1).map(stringOf);
  const texts = printed[0] ? optionsOf(printed[0]).map((each) => [stringOf(each), ...rest].join(" ")) : [""];
  trail.fork(
    texts.map((text) => () => trail.print({ text, stream, mark })),
    true,
  );
  return NOT_KNOWN;
}

function asJson(value: Value | undefined): Value {
  const options = optionsOf(value).filter((each) => each.kind !== "plain" || each.value !== null);
  return anyOf(options.flatMap(jsonOf).map(plain));
}

function variable(name: string, mark: Mark, trail: Trail, fallback?: "cwd" | "other"): Value {
  if (!name.includes(UNKNOWN)) trail.variables.push({ name, mark, fallback });
  return NOT_KNOWN;
}

function streamOf(name: string, file: Value | undefined, first: Value | undefined): Print["stream"] | undefined {
  if (/^console\.(?:log|info)$/.test(name) || (name === "print" && !file)) return "stdout";
  if (/^console\.(?:error|warn)$/.test(name)) return "stderr";
  if (/^fs\.write(?:File)?Sync$/.test(name)) return ({ 1: "stdout", 2: "stderr" } as const)[stringOf(first)];
  const target = name === "print" || name === "json.dump" ? `${nameOf(file)}.write` : name;
  return /^(?:sys|process)\.(stdout|stderr)(?:\.buffer)?\.write$/.exec(target)?.[1] as Print["stream"] | undefined;
}
