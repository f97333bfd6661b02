import fs from "node:fs";
import path from "node:path";
import { isWithin, slashed } from "../../effects/paths.js";
import { VERSION } from "../../model/version.js";
import { digest } from "../../system/store/digest.js";
import { findCheckout } from "../../system/store/project.js";
import { entriesIn } from "../../system/store/read.js";
import { withHome } from "../../system/store/roots.js";
import type { PolicySite } from "../feature.js";
import { dependsOnContent } from "../guard/credentials/places.js";
import { AGENT_LOGINS } from "../guard/secrets.js";
import { secretTest } from "../secrets.js";
import { findFiles, MOST_FOLDERS, type Unchecked } from "./folder-index.js";

/** Full of other people's files, or of copies. */
const SKIPPED = new Set(
  ".git node_modules .venv venv site-packages __pycache__ .tox .next .nuxt .gradle .terraform .cache target Pods".split(
    " ",
  ),
);
/** Below the home folder. One that ends in a slash stands for the secret files in it. */
const USUAL_PLACES = [
  ...[".env", ".netrc", "_netrc", ".pgpass", ".my.cnf", ".git-credentials", ".vault-token", ".s3cfg", ".boto"],
  ...[".npmrc", ".pypirc", ".cargo/credentials", ".cargo/credentials.toml", ".docker/config.json", ".kube/config"],
  ...[".ssh/", ".aws/credentials", ".config/gcloud/application_default_credentials.json", ".config/gh/hosts.yml"],
  ".terraform.d/credentials.tfrc.json",
  ...AGENT_LOGINS,
];

export interface SecretFiles {
  /** The project's come first. */
  readonly files: readonly string[];
  /** Why some may be missing. */
  readonly gaps: readonly string[];
  readonly unchecked?: Unchecked;
}

/** The secret files of the project, those that the policy names elsewhere, and those in the usual places at home. */
export function findSecretFiles(site: PolicySite, isThorough: boolean): SecretFiles {
  const { project, roots, policy } = site;
  const isSecret = secretTest(site);
  const secretsIn = (folder: string) =>
    entriesIn(folder)
      .flatMap((entry) => (entry.isDirectory() ? [] : path.join(folder, entry.name)))
      .filter(isSecret);

  const patterns = policy.guard.map(({ secret, not_secret, folder }) => [secret, not_secret, folder]);
  // A conversation may start in the home folder, which is no project to be searched.
  const isProject = !isWithin(slashed(roots.home), slashed(project.root));
  const own = findFiles({
    root: project.root,
    // The index notices new names, not new contents.
    isWanted: (file) => dependsOnContent(slashed(file)) || isSecret(file),
    isSkipped: (name) => !isProject || SKIPPED.has(name),
    question: JSON.stringify([VERSION, project.root, patterns]),
    indexFile: path.join(roots.cache, "secret-files", `${digest(project.root)}.json`),
    isThorough,
  });
  // A package or a linked worktree often uses the settings at the top of the checkout.
  const above = new Set([findCheckout(project.root) ?? project.root, project.mainRoot]);
  above.delete(project.root);

  const files = [
    ...own.files.filter((file) => !dependsOnContent(slashed(file)) || isSecret(file)),
    ...[...above].flatMap(secretsIn),
    ...namedOutside(site).flatMap((base) =>
      fs.existsSync(base) ? [base].filter(isSecret).concat(secretsIn(base)) : [],
    ),
    ...USUAL_PLACES.flatMap((place) => {
      const file = path.join(roots.home, place);
      if (!fs.existsSync(file)) return [];
      return place.endsWith("/") ? secretsIn(file) : [file].filter(isSecret);
    }),
  ];
  const gaps = own.isWhole ? [] : [`secret files past the first ${MOST_FOLDERS} folders of ${project.root}`];
  return { files: [...new Set(files)], gaps, unchecked: own.unchecked };
}

/** The paths outside the project that `secret` names, each as far as its first wildcard. */
function namedOutside({ policy, project, roots }: PolicySite): string[] {
  return policy.guard
    .flatMap(({ secret = [], folder }) => secret.map((entry) => ({ entry, folder })))
    .map(({ entry, folder }) => path.resolve(folder, withHome(entry.replace(/[^/]*[*?[{].*/, ""), roots.home)))
    .filter((base) => !isWithin(slashed(base), slashed(project.root)));
}
