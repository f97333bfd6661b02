/**
 * Whether `text` holds, in any case, one of the lower-case pieces that `pieces` lists between blanks. It goes before a
 * regular expression that an ordinary call would not match: compiling one costs a short-lived process far more.
 */
export function mentions(text: string, pieces: string): boolean {
  const lowered = text.toLowerCase();
  return pieces.split(" ").some((piece) => lowered.includes(piece));
}
