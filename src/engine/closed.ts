const NAME = "EngineClosedError";

export class ClosedError extends Error {
  override readonly name = NAME;
}

/** By name, since each entry point of the package may hold its own copy of the class. */
export function isClosedError(error: unknown): boolean {
  return error instanceof Error && error.name === NAME;
}
