export type Access = "read" | "write" | "delete";

/** A file or folder that a call would read, create or change, or remove. A move deletes one path and writes another. */
export interface FileEffect {
  readonly kind: Access;
  /** Absolute, with `.` and `..` resolved. */
  readonly path: string;
  /** It reaches everything under `path` too. */
  readonly recursive: boolean;
}

/** A program that a call would start, seen through wrappers such as `sudo` and `sh -c`. */
export interface RunEffect {
  readonly kind: "run";
  /** The program's name, without its folder. */
  readonly program: string;
  /** An argument is undefined where its value cannot be worked out. */
  readonly args: readonly (string | undefined)[];
  readonly cwd: string | undefined;
}

export type Effect = FileEffect | RunEffect;
