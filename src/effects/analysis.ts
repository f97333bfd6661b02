import type { Access } from "../model/effect.js";
import type { Disk } from "./disk.js";
import type { Statement } from "./sql/statement.js";

/** A program that would start. Its texts may hold `UNKNOWN`. */
export interface Run {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  /** The other folders in which its flags have it work, as those of `git -C` and `npm -w` do. */
  worksIn?: string[];
  /** The other machine or the container on which it runs. */
  readonly host?: string;
  /** The variables that are set for it alone, as in `X=1 make`. */
  readonly assigned: readonly string[];
  /** All that it does is listed apart from it, as with `timeout`, `cd` and `sh -c`. */
  isTransparent?: boolean;
  /** It is named by a path outside the system's folders, so it need not be what its name says. */
  readonly isByPath?: boolean;
  /** No row says what it does. */
  isUnknown?: boolean;
  /** The body that it sends from files or standard input, as far as that can be told. */
  sent?: () => string;
}

export type Manner =
  /** Read for what matches, or for a count or digest. */
  | "search"
  | "copy"
  /** Deleted here and written elsewhere. */
  | "move"
  /** What it holds stays, and more may be added. */
  | "append"
  /** Only its mode, owner or times change. */
  | "attributes"
  /** Some files of the tree are written, and it is not known which. */
  | "some"
  /** A folder is made, or an empty one removed. */
  | "folder"
  /** Put back as git has it. */
  | "restore";

/** How a path was arrived at when it was not spelled out: by a pattern for its name, along with everything else, or as one of the files that git lists. */
export type Sweep = "named" | "broad" | "listed";

/** A file effect with all that is known about it. Paths are absolute, use `/`, and may hold `UNKNOWN`. */
export interface Touch {
  readonly kind: Access;
  readonly path: string;
  /** Where symlinks lead it. */
  readonly real: string;
  readonly recursive: boolean;
  readonly manner?: Manner;
  readonly sweep?: Sweep;
  /** Patterns for the names in the tree that are left out. */
  readonly except?: readonly string[];
  /** It is a pattern that stands for what a listing had not reached at its limit. */
  readonly isUnseen?: boolean;
  /** The same call made it, so nothing older is in it. */
  readonly isOwn?: boolean;
  readonly host?: string;
  /** None for a redirection, a patch or a file tool. */
  readonly run?: Run;
}

export interface UncommittedChange {
  readonly path: string;
  /** The two letters of `git status --porcelain`. */
  readonly status: string;
}

/** By the top of each checkout. */
export type GitChanges = ReadonlyMap<string, readonly UncommittedChange[]>;

/** A statement sent to a database. */
export interface Query extends Statement {
  /** The addresses, hosts and database names that the client was given. */
  readonly connection: readonly string[];
  /** The variables for an address that the call leaves to an environment file. */
  readonly unsetVariables?: readonly string[];
  readonly run?: Run;
}

/** Everything that a call would do, as far as can be told without running it. */
export interface Analysis {
  readonly touches: readonly Touch[];
  readonly runs: readonly Run[];
  readonly queries: readonly Query[];
  /** Code that could not be read as its language. */
  readonly unparsed: readonly string[];
  /** Downloaded text is run as code. */
  readonly runsDownload: boolean;
  /** What the call would print, with `UNKNOWN` for what cannot be told. */
  readonly output: () => string;
  /** Likewise, what it would leave in a file that it writes, by that file's real path. */
  readonly textOf: (file: string) => string;
  /** What only a closer look can follow: a script on disk, or a step that may not go as it is meant. */
  readonly leftOut: ReadonlySet<"script" | "slip">;
  /** The folders in which git would list changed or untracked files. `GitChanges` tells a walk which they are. */
  readonly changesListedIn: ReadonlySet<string>;
  /** As it is before the call. */
  readonly disk: Disk;
  /** Throws a `LimitError` once the time for this call is up. Long work on the analysis calls it as it goes. */
  readonly keepDeadline: () => void;
}
