// The things that rules look at.

import type { HookScope, HookState, ListedHook } from "../dialects/config/listing.js";
import { type KeyPath, keysOf } from "../documents/key-path.js";
import type { Document } from "../documents/located.js";
import type { Format } from "../documents/read.js";
import type { JsonObject } from "../model/json.js";
import type { Project, WorkingSite } from "../model/roots.js";
import type { Node } from "../shell/syntax.js";
import type { Code } from "./code/code.js";
import type { Launch } from "./code/launch.js";
import type { ScriptFile, ScriptReader } from "./code/scripts.js";
import type { LintProfile, ParsedHooks } from "./profile.js";

/** A configuration file, and what is known of its surroundings. A lone file has none of the folders. */
export interface Origin {
  readonly agent: LintProfile;
  readonly file: string;
  readonly format: Format;
  readonly scope: HookScope;
  readonly project?: string;
  readonly home?: string;
  readonly pluginRoot?: string;
  /** A file for one person's use that git tracks all the same. */
  readonly isCommitted?: boolean;
  /** Somebody else's: an installed plugin's or the administrator's. It is never fixed. */
  readonly isForeign?: boolean;
}

export interface Source extends Origin, Document, ParsedHooks {
  readonly hasBom: boolean;
  readonly unreadable?: string;
}

export interface Group {
  readonly agent: LintProfile;
  readonly source: Source;
  readonly event: string;
  readonly keys: KeyPath;
  readonly matcher?: string;
  readonly handlers: readonly { readonly keys: KeyPath; readonly handler: JsonObject }[];
}

/** A handler as it was written, whether or not the agent accepts it. */
export interface HookEntry extends Omit<Group, "handlers"> {
  readonly group: Group;
  readonly handler: JsonObject;
  readonly command?: HookCommand;
  /** Where the command is written. */
  readonly commandKeys: KeyPath;
}

/** A command handler, taken apart. */
export interface HookCommand {
  readonly text: string;
  /** Absent where no POSIX shell reads it: with `args`, under PowerShell, and in an agent that uses none. */
  readonly shell?: Node;
  readonly syntaxError?: string;
  /** With the script, where its place can be told. */
  readonly launches: readonly (Launch & { readonly script?: ScriptFile })[];
  /** The command itself, the code that it hands to interpreters, and its scripts. */
  readonly codes: readonly Code[];
  /** Those of them whose output and exit code reach the agent as they are. */
  readonly heard: readonly Code[];
}

/** A hook that its agent's own rules found, with its state. */
export interface FoundHook extends Omit<ListedHook, "agent"> {
  readonly agent: LintProfile;
  /** It comes with the project, and the agent has no trust on record for that. */
  readonly awaitsFolderTrust: boolean;
}

/** Everything that the agents would find in one place. */
export interface HookSurvey {
  readonly site: WorkingSite;
  readonly agents: readonly string[];
  /** The folders below the project's that have a policy. */
  readonly packages: readonly Project[];
  readonly sources: readonly Source[];
  readonly scripts: ScriptReader;
  /** Those of the agents that have a dialect. */
  readonly hooks: readonly FoundHook[];
  /** The agents that a broken file keeps from starting. */
  readonly failingToStart: readonly LintProfile[];
}

/** Where a remark about a found hook points. */
export function placeOfHook({ agent, source, path }: FoundHook) {
  return { agent, file: source, keys: keysOf(path) };
}

export function inState({ hooks }: HookSurvey, state: HookState): FoundHook[] {
  return hooks.filter((hook) => hook.state === state);
}
