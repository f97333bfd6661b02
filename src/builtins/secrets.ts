import { pathFrom, selectFiles } from "./checks/patterns.js";
import type { Setting } from "./feature.js";

/** Whether the policy keeps a file from a model that reads the project. */
export function isSecret(file: string, { project, policy }: Setting): boolean {
  const name = pathFrom(project.root, file);
  return policy.guard.some(({ secret }) => name && secret?.length && selectFiles([name], secret).length > 0);
}
