import type { Site } from "../../agents/setup.js";

/** A site, and the folder in it from which hooks are looked for. */
export interface Visit extends Site {
  readonly cwd: string;
}
