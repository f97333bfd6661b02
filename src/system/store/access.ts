import fs from "node:fs";
import { attempt, codeOf, UserError } from "../../model/errors.js";
import type { Roots } from "../../model/roots.js";
import { ancestorsOf, nearestExisting } from "./project.js";
import { isLink } from "./read.js";

/** If `error` says that one of Hookline's own folders is closed to this account, the cause and its cure. Otherwise `error`. */
export function withCure(error: unknown, roots: Roots | undefined): unknown {
  if (!roots || codeOf(error) !== "EACCES") return error;
  const { path: file = "" } = error as NodeJS.ErrnoException;
  const closed = nearestExisting(file);
  const isInHome = ancestorsOf(closed).includes(roots.home);
  const own = [roots.state, roots.data, roots.config, roots.cache].find(
    (folder) => ancestorsOf(file).includes(folder) || (isInHome && ancestorsOf(folder).includes(closed)),
  );
  const uid = process.getuid?.();
  if (!own || uid === undefined) return error;
  const isOurs = ancestorsOf(closed).includes(own);
  if (!isOurs && !isInHome) {
    return new UserError(
      `${own} is out of this account's reach. Set HOME and the XDG variables to folders of your own.`,
    );
  }
  // A cure for the one file would only uncover the next, but `chown -R` follows no link.
  const folder = isOurs && !isLink(own) && !isLink(closed) ? own : fs.realpathSync(closed);
  const quoted = `'${folder.replaceAll("'", "'\\''")}'`;
  return new UserError(
    attempt(() => fs.statSync(closed).uid) === uid
      ? `the permissions of ${closed} shut its owner out. Run \`chmod -R u+rwX ${quoted}\`.`
      : `${closed} belongs to another account, as after \`sudo\` or a container's build. Run \`sudo chown -R ${uid} ${quoted}\`.`,
  );
}
