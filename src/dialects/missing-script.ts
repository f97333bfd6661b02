import type { Run } from "./outcome.js";

const CANNOT_OPEN = /(?:^|[\s/\\])(?:python[\d.]*|(?:da)?sh)(?:\.exe)?: (?:\d+: )?(?:can't|cannot) open /im;

/** Python and dash exit with code 2 when their script is not there, which passes for a refusal. */
export function lacksScript({ exitCode, stderr }: Run): boolean {
  return exitCode === 2 && CANNOT_OPEN.test(stderr);
}
