import path from "node:path";
import { attempt } from "../../model/errors.js";
import { namesIn, readText } from "../../system/store/read.js";

/** The files in one folder of a project. Detection only reads them, and runs none of the project's tools. */
export interface FolderSurvey {
  /** From the project's root, with `/` as the separator. The root itself is `.`. */
  readonly folder: string;
  /** The folder above, up to the root. */
  readonly parent: FolderSurvey | undefined;
  has(name: RegExp): boolean;
  /** The texts of the files with such a name, one after another. */
  text(name: RegExp): string;
  /** The text of one file at any depth, or none. */
  read(file: string): string;
  /** The project's files at any depth in this folder, from here. */
  files(): string[];
}

export function surveyOf(root: string, folder: string, files: readonly string[]): FolderSurvey {
  const names = namesIn(path.join(root, folder));
  const prefix = folder === "." ? "" : `${folder}/`;
  // What cannot be read configures no tool either.
  const read = (file: string) => attempt(() => readText(path.join(root, folder, file))) ?? "";
  return {
    folder,
    parent: folder === "." ? undefined : surveyOf(root, path.posix.dirname(folder), files),
    has: (pattern) => names.some((name) => pattern.test(name)),
    text: (pattern) => names.flatMap((name) => (pattern.test(name) ? read(name) : [])).join("\n"),
    read,
    files: () => files.flatMap((file) => (file.startsWith(prefix) ? file.slice(prefix.length) : [])),
  };
}

/** A folder and those above it, nearest first. */
export function lineageOf(survey: FolderSurvey | undefined): FolderSurvey[] {
  return survey ? [survey, ...lineageOf(survey.parent)] : [];
}
