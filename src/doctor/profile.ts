import type { AgentFacts } from "../agents/facts.js";
import type { FindServer } from "../agents/servers.js";
import type { Diagnostic } from "../dialects/diagnostic.js";
import type { Dialect } from "../dialects/dialect.js";
import type { Hook } from "../dialects/hook.js";
import { rowOf } from "../dialects/shape.js";
import type { KeyPath } from "../documents/key-path.js";
import type { Format } from "../documents/read.js";
import type { JsonObject } from "../model/json.js";
import type { Account, Site } from "../model/roots.js";

/** What the general rules know of an agent whose hooks are commands in a file. What is left out, they do not claim. */
export interface LintProfile extends Pick<AgentFacts, "name" | "title"> {
  /** With it, the agent's own rules find its hooks and read their answers. */
  readonly dialect?: Dialect;
  readonly files: Files;
  readonly signs: Signs;
  readonly events: Events;
  readonly matchers: Matchers;
  readonly handlers: Handlers;
  readonly commands: Commands;
  readonly variables: Variables;
  readonly payload?: PayloadFields;
  readonly answers: Answers;
  readonly plugins?: Plugins;
  readonly servers?: Servers;
}

export type NameTest = (name: string) => boolean;

export interface ParsedHooks {
  /** An agent that asks for trust in each hook records it under `key`, as `hash`. */
  readonly hooks: readonly (Hook & { readonly key?: string; readonly hash?: string })[];
  readonly diagnostics: readonly Diagnostic[];
}

interface Files {
  /** Its folder in a project. */
  readonly folder: string;
  userFolder(account: Account): string;
  /** The files in those folders that are checked even if it finds no hook in them, which may be the mistake. */
  readonly names: Readonly<Partial<Record<"user" | "project" | "local", string>>>;
  /** A folder inside those, in which it reads every JSON file. */
  readonly dropIns?: string;
  /** Names in its folder under which people put hooks in vain, and the one that it reads. */
  readonly misplaced?: { readonly names: readonly string[]; readonly right: string };
  /** The cure, if it misses the project's file when it starts in a subfolder. */
  readonly missedFromSubfolder?: string;
  /** It skips the hooks of a project that it has no trust on record for, and does not ask. */
  readonly needsRecordedTrust?: boolean;
  /** Each setting that switches every hook off, and the value that does. */
  readonly switches: readonly (readonly [KeyPath, boolean])[];
  /** It does not start while a file of this format is broken. */
  readonly neededToStart?: Format;
  readonly allowsComments?: boolean;
  /** Its parser refuses a repeated key, and bytes that are not UTF-8. */
  readonly isStrict?: boolean;
  parse?(text: string, file: string, format: Format): Promise<ParsedHooks> | ParsedHooks;
}

/** What tells a file of this agent's from another's, the surest first. */
interface Signs {
  /** A format other than JSON. */
  readonly format?: Format;
  readonly events?: RegExp;
  readonly handlerKeys?: RegExp;
  readonly settings?: RegExp;
  readonly mentions?: RegExp;
  readonly fileName?: string;
  /** A file without any sign is taken for its. One agent has this. */
  readonly isDefault?: boolean;
  /** The word by which a script that serves several agents asks for this one. */
  readonly inScripts?: string;
}

interface Events {
  readonly names: readonly string[];
  /** It has more than are listed, so only another agent's name or a near miss counts as unknown. */
  readonly hasMore?: boolean;
  /** Its own name for each of Hookline's events that it calls otherwise. */
  readonly renamed?: Readonly<Record<string, string>>;
  /** Those whose matcher sees a tool's name, if not just the two around a call. */
  readonly onTools?: readonly string[];
  /** Keys that may stand among the events. */
  readonly otherKeys?: readonly string[];
  /** An event holds handlers, with no groups around them. */
  readonly isFlat?: boolean;
}

interface Matchers {
  /** Undefined for a matcher that takes everything. Throws for one that is not valid. */
  compile(matcher: string, event: string): NameTest | undefined | Promise<NameTest | undefined>;
  /** A matcher of this form is a list of names with bars or commas between them. */
  readonly nameList?: RegExp;
  /** What sets its regular expressions apart. */
  readonly flavour?: string;
  /** Releases add tools, so a name that is missing here is not wrong for that alone. */
  readonly tools: readonly string[];
  /** The further names under which a matcher finds a tool. */
  readonly aliases?: Readonly<Record<string, readonly string[]>>;
  readonly retiredTools?: readonly string[];
  readonly shellTool: string;
  readonly writeTools: readonly string[];
  /** Everything that the matcher sees, on the events where that is a closed set. */
  readonly subjects?: Readonly<Record<string, readonly string[]>>;
}

interface Handlers {
  /** `either`: it tells the unit from the number's size. */
  readonly timeoutUnit: "seconds" | "milliseconds" | "either";
  /** The keys of a command handler that rules ask for or correct the spelling of, such as `if` and `async`. */
  readonly options?: readonly string[];
  /** How often it runs a hook that stands twice in a file. */
  readonly runsCopies?: "once" | "twice";
  /** Knows Hookline's own entry, where that does not have the usual form. */
  isOurs?(handler: JsonObject): boolean;
}

interface Commands {
  /** The handler's key for a POSIX command, if it has one beside `command`. */
  readonly key?: string;
  /** The handler's key for the folder in which the command runs. */
  readonly folderKey?: string;
  /** `sh` is `/bin/sh`, which may be dash. */
  readonly shell: "sh" | "other" | "none";
  /** Hooks run in the project's root, in the folder where the agent started, or wherever its shell has gone since. */
  readonly runIn: "project" | "start" | "current";
  /** With `args` there is no shell, and it fills in only variables with this prefix. */
  readonly prefixInArgs?: string;
  /** On Windows it hands every command to PowerShell, and prefers the one under these keys. */
  readonly windowsKeys?: readonly string[];
  /** It waits until a hook's output is closed, and not just until the hook exits. */
  readonly waitsForOutput?: boolean;
}

interface Variables {
  /** Those that hold the project's folder, its own first. */
  readonly project: readonly string[];
  /** It puts their value into the command itself, with quotes of its own. */
  readonly quotesProject?: boolean;
  /** The one that moves its user's folder. */
  readonly home?: string;
  /** Those that only some events get, the usual event first. */
  readonly byEvent?: Readonly<Record<string, readonly string[]>>;
  /** The prefixes under which authors expect to find the payload, and the project's folder. */
  readonly expected?: { readonly payload?: string; readonly project?: string };
}

/** Lists of names, with spaces between them. An event or tool without a row may have any field. */
export interface PayloadFields {
  /** Those that any event may have. */
  readonly common: string;
  readonly byEvent: Readonly<Record<string, string>>;
  /** Inside `tool_input`, by tool. */
  readonly inputs: Readonly<Record<string, string>>;
  /** Inside `tool_response`, by tool. */
  readonly results: Readonly<Record<string, string>>;
  /** What to do instead of reading a field, where another field's name does not say it. */
  readonly cures?: Readonly<Record<string, string>>;
  /** The field in which the file tools give an absolute path. */
  readonly absolutePath?: string;
  /** The tool that changes files by a patch, and so has no path among its arguments. */
  readonly patchTool?: string;
}

interface Answers {
  /** Without a dialect: the events on which exit 2 blocks. */
  readonly exit2BlocksOn?: readonly string[];
  /** Exit 2 blocks only with a reason on stderr, or on either stream. */
  readonly exit2Needs?: "stderr" | "output";
  /** The events on which any failure of a hook refuses. */
  readonly failsClosedOn?: readonly string[];
  /** The `decision` that refuses a call, if it does not read `permissionDecision`. */
  readonly refusal?: string;
  /** Without a terminal, it waits for ever on the decision `ask`. */
  readonly hangsOnAsk?: boolean;
  readonly failsOnPlainStop?: boolean;
  /** How often in a row Stop hooks can send it back. */
  readonly stopLimit?: number;
}

interface Plugins {
  readonly manifestFolder: string;
  /** The file in which a repository lists the plugins that it holds. */
  readonly marketplace?: string;
  /** Those that only a plugin's hooks get, the usual one for its folder first. */
  readonly variables: readonly string[];
  /** Hook files that the manifest names take the place of the usual one. */
  readonly manifestReplacesDefault?: boolean;
}

interface Servers {
  readonly find: FindServer;
  /** Where a project's MCP servers are defined. */
  readonly definedIn: string;
  /** The names of those that the user has declined, given the data of its files. */
  declined?(settings: readonly JsonObject[], site: Site): unknown[];
}

/** The top-level fields that this event's payload may have, if that is known. */
export function fieldsOn(event: string, { payload }: LintProfile): string[] | undefined {
  const own = payload && rowOf(payload.byEvent, event);
  return own === undefined ? undefined : `${payload?.common} ${own}`.split(" ");
}
