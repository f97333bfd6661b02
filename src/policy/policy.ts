import type { Project, Roots } from "../model/roots.js";

export type LayerName = "user" | "project" | "admin";

/** `none`: there is no policy file and no trusted copy. `new`, `changed` and `removed` await `hookline trust`. */
export type TrustState = "none" | "trusted" | "new" | "changed" | "removed";

export interface Problem {
  /** `fatal`: what to guard cannot be told. `error`: one other section, or one rule, is left out. `warning`: one key is. */
  readonly severity: "fatal" | "error" | "warning";
  readonly file: string;
  readonly line: number;
  readonly path: string;
  readonly message: string;
}

/** The texts of a policy and of its bases, in a form that holds for every checkout. */
export interface Copy {
  readonly policy: string;
  /** Lowest first. Each `file` is relative to the policy's folder. */
  readonly bases?: readonly { readonly name: string; readonly file: string; readonly text: string }[];
}

/** What was last in force of one policy file, in one checkout. Nothing is stored where its trust record tells all. */
export interface LastSeen {
  /** The `trustedAt` of the approved text that the file last held. */
  readonly approval?: string;
  /** What it has said without approval: the last text that had no mistake, and the texts since. */
  readonly drafts?: readonly Copy[];
}

/** How one `hookline.toml` stands. */
export interface Standing {
  readonly layer: LayerName;
  readonly file: string;
  /** Where its paths and commands start. */
  readonly folder: string;
  /** The user's and the administrator's need none, and count as `trusted`. */
  readonly trust: TrustState;
  /** The files that it extends, directly or not. */
  readonly bases: readonly string[];
  /** The entries of `extends` that were not found, and of which no copy is in force. */
  readonly unread?: readonly string[];
  /** It applies only because the event has touched a file under it. */
  readonly isNearby?: boolean;
  /** It has a mistake, so what it protected before that still applies. */
  readonly keepsProtections?: boolean;
  /** What is to be stored of it, where that is out of date. Loading itself writes nothing. */
  readonly unsaved?: LastSeen;
  /** It has a trust record, and only git can tell whether that is this repository's. */
  readonly isUnconfirmed?: boolean;
}

/**
 * What is in force for a project: the user's layer, the repository's policies from its root down, then the
 * administrator's. Each section adds its own key to this interface, in the file that defines the section.
 */
export interface Policy {
  /** Of the innermost project policy that awaits trust, or else of the innermost. */
  readonly trust: TrustState;
  /** A person has trusted the project, or a folder above it in its repository. */
  readonly wasTrusted: boolean;
  readonly standings: readonly Standing[];
  readonly problems: readonly Problem[];
  /** Stands for all that the layers in force say. It holds no path, so it is the same on every machine. */
  readonly digest: string;
}

/** Where a part of the policy was written. */
export interface Origin {
  readonly layer: LayerName;
  /** The `hookline.toml`, or the base, that says it. */
  readonly policyFile: string;
  /** Where its paths and commands start. */
  readonly folder: string;
}

export type FromLayer<Written> = Written & Origin;

/** For whom, and why, a policy is put together. */
export interface Loading {
  readonly project: Project;
  readonly roots: Roots;
  /** What awaits trust is taken as trusted. Such a policy is only for planning: never act on it. */
  readonly asWritten: boolean;
  /** With `asWritten`: a file to read in place of the project's own. */
  readonly draft?: string;
}
