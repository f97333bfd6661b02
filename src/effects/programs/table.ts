import { byName } from "../options.js";
import type { Invocation, Program } from "../walk/invocation.js";
import { runAlias } from "./aliases.js";
import { archivePrograms } from "./archives.js";
import { builtinPrograms } from "./builtins.js";
import { databasePrograms } from "./databases.js";
import { editorPrograms } from "./editors.js";
import { filePrograms } from "./files.js";
import { findPrograms } from "./find.js";
import { gitPrograms } from "./git.js";
import { interpreterPrograms, runByPath } from "./interpreters.js";
import { keychainPrograms } from "./keychains.js";
import { launcherPrograms } from "./launchers.js";
import { networkPrograms } from "./network.js";
import { otherProgram } from "./other.js";
import { packageManagerPrograms } from "./package-managers.js";
import { readerPrograms } from "./readers.js";
import { remotePrograms } from "./remote.js";
import { runnerPrograms } from "./runners.js";
import { searchPrograms } from "./search.js";
import { wrapperPrograms } from "./wrappers.js";

const SCRIPT_NAME = /\/|\.(?:py|ps1|bat|cmd)$/i;

const ROWS = byName(
  builtinPrograms,
  gitPrograms,
  readerPrograms,
  searchPrograms,
  launcherPrograms,
  packageManagerPrograms,
  runnerPrograms,
  wrapperPrograms,
  filePrograms,
  editorPrograms,
  interpreterPrograms,
  findPrograms,
  archivePrograms,
  networkPrograms,
  remotePrograms,
  databasePrograms,
  keychainPrograms,
);

export function programFor({ name, word, args, walk }: Invocation): Program {
  if (walk.aliases.has(word)) return (call) => runAlias(call, word, (text) => text, args);
  if (args.length === 1 && (args[0] === "--help" || args[0] === "--version")) return otherProgram;
  // `python3.12` is `python`.
  const row = ROWS.get(name) ?? (/\d$/.test(name) ? ROWS.get(name.replace(/[\d.]{1,8}$/, "")) : undefined);
  return (call) => {
    call.run.isUnknown = !row;
    // A project's `scripts/install` is a script, whatever else has that name.
    const output = SCRIPT_NAME.test(word) ? runByPath(call, !row) : undefined;
    return (row ?? otherProgram)(call) ?? output;
  };
}
