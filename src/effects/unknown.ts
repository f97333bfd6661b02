/** Stands, inside any text, for a stretch that cannot be worked out. No real argument or path can hold it. */
export const UNKNOWN = "\0";

/** Unknown text that came from the network. */
export const DOWNLOADED = "\0\x03\0";

export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN);
}

export function known(text: string | undefined): string | undefined {
  return text !== undefined && isKnown(text) ? text : undefined;
}

/** For a message: what is unknown shows as an ellipsis. */
export function shown(text: string): string {
  return text.replaceAll(DOWNLOADED, UNKNOWN).replaceAll(UNKNOWN, "…");
}
