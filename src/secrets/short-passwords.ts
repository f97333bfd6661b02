// A password such as `sunshine` is a word anywhere else, so it is masked only where its place says what it is.
import type { Setting } from "./credentials.js";
import { isStandIn } from "./looks.js";
import type { Span } from "./spans.js";

const PASSWORD_NAME = /(?:passw(?:or)?d|passphrase|secret|[_.-](?:pass|pwd?|pin))$/i;
const SHORT_VALUE = /^[\w.!-]{4,11}$/;
/** Switches, and what images and tutorials come with. */
const NO_SECRET = /^(?:true|false|null|none|pass|password|secret|admin|root|test|guest|user|postgres|mysql|redis)$/i;
const IN_ADDRESS = /:\/\/([^\s:/@]{0,256}):([^\s/@]{4,11})@/;
const PLACES =
  /(?:(?:passw(?:or)?d|passphrase|secret|pass|pwd?|pin)["']? {0,8}[=:] {0,8}["']?|:(?=[\w.!-]{4,11}@))([\w.!-]+)/gi;

/** One that repeats another setting, such as the name of the user, was never meant to keep anyone out. */
export function shortPasswordsIn(settings: readonly Setting[]): Setting[] {
  const others = new Set(settings.flatMap(({ name, value }) => (PASSWORD_NAME.test(name) ? [] : value)));
  return settings.flatMap(({ name, value: whole }) => {
    const [, user, value = PASSWORD_NAME.test(name) ? whole : ""] = IN_ADDRESS.exec(whole) ?? [];
    const isOpen = value === user || others.has(value) || NO_SECRET.test(value) || isStandIn(value);
    return SHORT_VALUE.test(value) && !isOpen ? { name, value } : [];
  });
}

/** Where one of these stands after a name for a password, or in an address. */
export function shortPasswordSpans(text: string, passwords: readonly Setting[]): Span[] {
  if (passwords.length === 0) return [];
  const names = new Map(passwords.map(({ name, value }) => [value, name]));
  return [...text.matchAll(PLACES)].flatMap(({ index, 0: whole, 1: value = "" }) => {
    const [name, end] = [names.get(value), index + whole.length];
    return name ? { start: end - value.length, end, name } : [];
  });
}
