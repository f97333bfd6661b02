const lists = new Map<string, string[]>();

/**
 * Whether `text` holds, in any case, one of the lower-case pieces that `pieces` lists between blanks. It goes before a
 * regular expression that an ordinary call would not match: compiling one costs a short-lived process far more.
 */
export function mentions(text: string, pieces: string): boolean {
  const lowered = text.toLowerCase();
  let list = lists.get(pieces);
  if (!list) {
    list = pieces.split(" ");
    lists.set(pieces, list);
  }
  for (let at = 0; at < list.length; at++) if (lowered.includes(list[at] ?? "")) return true;
  return false;
}

/** Whether `text` holds one of `characters`. It spares a regular expression, as `mentions` does. */
export function holdsAny(text: string, characters: string): boolean {
  for (let at = 0; at < characters.length; at++) if (text.includes(characters.charAt(at))) return true;
  return false;
}
