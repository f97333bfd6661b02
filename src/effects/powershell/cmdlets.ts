import type { Access } from "../../model/effect.js";
import type { Action } from "../action.js";
import { programActions } from "../cmd/programs.js";
import type { Folders } from "../folders.js";
import {
  baseName,
  EXCEPT,
  fileAction,
  HOLE,
  narrowed,
  parentOf,
  plain,
  scriptAction,
  sqlAction,
  transferAction,
  WILD,
  wild,
} from "../partial-text.js";
import type { Signature } from "./binding.js";
import { callStatic } from "./dotnet.js";
import type { Block } from "./syntax.js";
import { blocks, slashed, textOf, texts, UNKNOWN, type Value } from "./value.js";

export interface Invocation {
  readonly bound: ReadonlyMap<string, Value>;
  /** Whether paths were given with `-LiteralPath`. */
  readonly literal: boolean;
  readonly input: Value | undefined;
  readonly emit: (action: Action) => void;
  readonly run: (block: Block, item?: Value) => Value;
  /** Charges for results that multiply. */
  readonly spend: (steps: number) => void;
  readonly folders: Folders;
}

export interface Cmdlet extends Signature {
  readonly run: (call: Invocation) => Value | undefined;
}

const OTHER_PROVIDER = /^(?:env|alias|variable|function|hklm|hkcu|cert|wsman|registry):/i;
const FILTERS = "filter include exclude";

const isOn = ({ bound }: Invocation, name: string) =>
  bound.has(name) && !/^(?:false|0|)$/i.test(textOf(bound.get(name)));
const one = ({ bound }: Invocation, name: string) => (bound.has(name) ? slashed(textOf(bound.get(name))) : undefined);

function paths(call: Invocation, fallback: Value = UNKNOWN): string[] {
  const given = texts(call.bound.get("path") ?? call.input ?? fallback).filter((path) => !OTHER_PROVIDER.test(path));
  return given.map(slashed).map((path) => (call.literal ? path : wild(path)));
}

/** What `-Filter` and `-Include` leave of the files at or under a path. */
function selected(call: Invocation, path: string): string[] {
  const patterns = texts(call.bound.get("include") ?? call.bound.get("filter") ?? ["*"]);
  call.spend(patterns.length * (1 + path.length / 16));
  const [folder, own] = baseName(path).includes(WILD) ? [parentOf(path), baseName(path)] : [path, "*"];
  const depth = isOn(call, "recurse") ? "**/" : "";
  return patterns.map((pattern) => wild(`${folder}/${depth}${pattern === "*" ? own : pattern}`));
}

function excluding(call: Invocation, found: string[]): string[] {
  const patterns = texts(call.bound.get("exclude")).map((pattern) => EXCEPT + baseName(slashed(pattern)).toLowerCase());
  call.spend(found.length * patterns.length);
  return found.map((path) => path + patterns.join(""));
}

const targets = (call: Invocation) =>
  excluding(
    call,
    call.bound.has("include") || call.bound.has("filter")
      ? paths(call).flatMap((path) => selected(call, path))
      : paths(call),
  );

const touch = (access: Access) => (call: Invocation) => {
  for (const path of targets(call)) call.emit(fileAction(access, path, isOn(call, "recurse")));
  return access === "read" ? UNKNOWN : [];
};

/** For a cmdlet whose input is content, and whose file is optional. */
const touchNamed =
  (access: Access, parameter = "path") =>
  (call: Invocation) => {
    for (const path of texts(call.bound.get(parameter))) touch(access)({ ...call, bound: new Map([["path", [path]]]) });
    return call.input ?? UNKNOWN;
  };

const transfer = (kind: "copy" | "move") => (call: Invocation) => {
  const to = one(call, "destination") ?? ".";
  for (const from of targets(call)) call.emit(transferAction(kind, from, to, kind === "move" || isOn(call, "recurse")));
  return [];
};

function rename(call: Invocation): Value {
  const name = one(call, "newname") ?? HOLE;
  for (const from of paths(call))
    call.emit(transferAction("move", from, name.includes("/") ? name : `${parentOf(from)}/${name}`, true));
  return [];
}

function create(call: Invocation): Value {
  const name = one(call, "name");
  const created = paths({ ...call, input: undefined, literal: true }, ["."]).map((path) =>
    name ? `${path}/${name}` : path,
  );
  for (const path of created) call.emit(fileAction("write", path));
  return created;
}

function list(call: Invocation): Value {
  const isFile = (path: string) => !isOn(call, "recurse") && /^\.env|[^.]\.\w{1,4}$/.test(baseName(path));
  return excluding(
    call,
    paths(call, ["."]).flatMap((path) => (isFile(path) ? [path] : selected(call, path))),
  );
}

function search(call: Invocation): Value {
  const files = call.bound.get("path") ?? texts(call.input).filter((item) => item.includes(WILD));
  return touch("read")({ ...call, bound: new Map([...call.bound, ["path", files]]) });
}

function navigate(call: Invocation, action: Action): Value {
  call.emit(action);
  return [];
}

function forEach(call: Invocation): Value {
  const body = ["begin", "process", "parallel", "", "end"].flatMap((name) => blocks(call.bound.get(name)));
  if (body.length === 0)
    return /^(?:fullname|path)$/i.test(one(call, "process") ?? "") ? (call.input ?? UNKNOWN) : UNKNOWN;
  return (call.input?.length ? call.input : UNKNOWN).flatMap((item) =>
    body.flatMap((block) => call.run(block, [item])),
  );
}

function where(call: Invocation): Value {
  for (const block of blocks(call.bound.get("filterscript"))) call.run(block, UNKNOWN);
  return texts(call.input).map(narrowed);
}

function start(call: Invocation): Value {
  const words =
    texts(call.bound.get("argumentlist"))
      .join(" ")
      .match(/"[^"]*"|\S+/g) ?? [];
  const argv = [one(call, "path") ?? HOLE, ...words.map((word) => word.replaceAll('"', ""))];
  for (const action of programActions(argv, one(call, "workingdirectory"))) call.emit(action);
  return touchNamed("write", "redirectstandardoutput")(call);
}

function evaluate(call: Invocation): Value {
  const source = texts(call.bound.get("command") ?? call.input).join("\n");
  call.emit(
    source === HOLE ? { kind: "spawn", argv: ["Invoke-Expression", undefined] } : scriptAction("powershell", source),
  );
  return UNKNOWN;
}

function query(call: Invocation): Value {
  call.emit(sqlAction(textOf(call.bound.get("query"))));
  return UNKNOWN;
}

function archive(call: Invocation, recursive: boolean): Value {
  for (const path of paths(call)) call.emit(fileAction("read", path, recursive));
  call.emit(fileAction("write", one(call, "destinationpath") ?? "."));
  return [];
}

function join(call: Invocation): Value {
  const children = texts([...(call.bound.get("childpath") ?? []), ...(call.bound.get("") ?? [])]);
  const parents = texts(call.bound.get("path") ?? call.input);
  call.spend(parents.length * children.join().length);
  return parents.map((parent) => [parent, ...children].join("/"));
}

function download(call: Invocation): Value {
  call.emit({ kind: "spawn", argv: ["Invoke-WebRequest", plain(textOf(call.bound.get("uri"))).replaceAll(HOLE, "…")] });
  touchNamed("read", "infile")(call);
  touchNamed("write", "outfile")(call);
  return UNKNOWN;
}

function construct({ bound, emit }: Invocation): Value {
  const args = texts([...(bound.get("argumentlist") ?? []), ...(bound.get("") ?? [])]);
  return callStatic(textOf(bound.get("typename")).toLowerCase(), "new", args, emit, () => UNKNOWN);
}

const passOn = (call: Invocation) =>
  call.input ?? [...(call.bound.get("inputobject") ?? []), ...(call.bound.get("") ?? [])];

/** Each row is a cmdlet's names and aliases, and what it does. */
const rows = (): [string, Cmdlet][] => [
  [
    "remove-item ri rm rmdir rd del erase",
    { positional: "path", named: FILTERS, switches: "recurse", run: touch("delete") },
  ],
  [
    "copy-item cpi cp copy",
    { positional: "path destination", named: FILTERS, switches: "recurse container", run: transfer("copy") },
  ],
  ["move-item mi mv move", { positional: "path destination", named: FILTERS, run: transfer("move") }],
  ["rename-item rni ren", { positional: "path newname", run: rename }],
  ["new-item ni mkdir md", { positional: "path", named: "name itemtype value target", run: create }],
  [
    "get-content gc cat type import-csv ipcsv import-clixml format-hex fhx",
    {
      positional: "path",
      named: `totalcount tail head first ${FILTERS}`,
      switches: "raw wait asbytestream",
      run: touch("read"),
    },
  ],
  [
    "set-content sc add-content ac",
    { positional: "path value", switches: "nonewline asbytestream", run: touchNamed("write") },
  ],
  ["clear-content clc set-acl set-itemproperty sp", { positional: "path", named: FILTERS, run: touch("write") }],
  [
    "out-file tee-object tee export-csv epcsv export-clixml start-transcript",
    {
      positional: "path",
      named: "inputobject width variable",
      switches: "append noclobber nonewline notypeinformation",
      run: touchNamed("write"),
    },
  ],
  [
    "select-string sls",
    {
      positional: "pattern path",
      named: `context ${FILTERS}`,
      switches: "simplematch casesensitive quiet list notmatch allmatches raw noemphasis",
      run: search,
    },
  ],
  [
    "get-childitem gci ls dir",
    {
      positional: "path filter",
      named: "include exclude depth attributes",
      switches: "recurse file directory hidden name",
      run: list,
    },
  ],
  ["get-item gi resolve-path rvpa convert-path cvpa", { positional: "path", run: (call) => paths(call) }],
  ["join-path", { positional: "path childpath", switches: "resolve", run: join }],
  [
    "split-path",
    {
      positional: "path",
      switches: "parent leaf",
      run: (call) => paths(call).map(isOn(call, "leaf") ? baseName : parentOf),
    },
  ],
  ["get-location gl pwd", { positional: "", run: () => ["."] }],
  [
    "set-location sl cd chdir",
    { positional: "path", run: (call) => navigate(call, call.folders.enter(paths(call, ["~"])[0])) },
  ],
  [
    "push-location pushd",
    { positional: "path", run: (call) => navigate(call, call.folders.push(paths(call, ["."])[0])) },
  ],
  ["pop-location popd", { positional: "", run: (call) => navigate(call, call.folders.pop()) }],
  ["foreach-object foreach %", { positional: "process", named: "begin end parallel", run: forEach }],
  ["where-object where ?", { positional: "filterscript", run: where }],
  [
    "select-object select sort-object sort out-string write-output write echo",
    { positional: "inputobject", run: passOn },
  ],
  ["write-host write-verbose write-warning write-error out-null out-host", { positional: "", run: () => [] }],
  ["invoke-expression iex", { positional: "command", run: evaluate }],
  [
    "start-process saps start",
    {
      positional: "path argumentlist",
      named: "workingdirectory verb windowstyle redirectstandardoutput",
      switches: "wait nonewwindow",
      run: start,
    },
  ],
  [
    "invoke-webrequest iwr invoke-restmethod irm",
    { positional: "uri", named: "outfile infile", switches: "usebasicparsing", run: download },
  ],
  ["new-object", { positional: "typename argumentlist", named: "comobject property", run: construct }],
  ["invoke-sqlcmd", { positional: "query", run: query }],
  ["compress-archive", { positional: "path destinationpath", switches: "update", run: (call) => archive(call, true) }],
  ["expand-archive", { positional: "path destinationpath", run: (call) => archive(call, false) }],
];

let table: Map<string, Cmdlet> | undefined;

export function cmdletNamed(name: string): Cmdlet | undefined {
  table ??= new Map(rows().flatMap(([names, cmdlet]) => names.split(" ").map((alias) => [alias, cmdlet])));
  return table.get(name);
}
