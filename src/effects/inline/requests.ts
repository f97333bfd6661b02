// A request by any HTTP client is told as the `curl` command that it amounts to.
import { HOLE, spawnAction } from "../partial-text.js";
import type { Call, Handler } from "./calls.js";
import { fieldsOf, library, optionalText, textOf, type Value } from "./value.js";

/** These send when they are called, or by a method that names the verb. */
const CLIENT =
  /^(?:(?:globalThis\.|undici\.|node-|cross-|o)?fetch|axios|got|ky|superagent|undici|https?(?=\.request)|requests|httpx|urllib3|urllib\.request\.Request|Request|Faraday|HTTParty|RestClient|Net\.HTTP)(?:\.(delete|post|request|Delete\.new))?$/;
/** These make a client, which may keep the start of its addresses. */
const MAKES_CLIENT =
  /^(?:axios\.create|(?:got|ky)\.(?:extend|create)|requests\.[Ss]ession|httpx\.(?:Async)?Client|aiohttp\.ClientSession|urllib3\.PoolManager|http\.client\.HTTPS?Connection|(?:Faraday|HTTP\.Tiny|LWP\.UserAgent)\.new)$/;
/** Such a client goes by the name `(client START)`. */
const MADE_CLIENT = /^\(client (.*)\)(?:\.(delete|post|request))?$/s;

/** What a call of this dotted name does, if it belongs to an HTTP client. */
export function requestCall(path: string): Handler | undefined {
  if (MAKES_CLIENT.test(path))
    return (call) => library(`(client ${startOf(call) ?? optionalText(call.args[0]) ?? ""})`);
  const [made, start = "", madeVerb] = MADE_CLIENT.exec(path) ?? [];
  const [known, verb = madeVerb] = CLIENT.exec(path) ?? [];
  return made || known ? (call) => send(call, verb?.replace(".new", ""), start) : undefined;
}

/** Of data that is turned into JSON, only a GraphQL mutation is kept. */
export const serializes: Handler = ({ args }) => {
  const mutation = mutationIn(args[0]);
  return mutation && `{${HOLE}:${JSON.stringify(mutation)}}`;
};

function mutationIn(body: Value): string | undefined {
  return (fieldsOf(body, "values") ?? [body]).map(textOf).find((text) => /\bmutation\b/.test(text));
}

/** A key that is given with an unknown value cannot be told from one that is missing. */
function startOf({ option }: Call): string | undefined {
  return ["baseURL", "base_url", "prefixUrl", "hostname", "host"].map((key) => optionalText(option(key))).find(Boolean);
}

/** Other requests than deletions and mutations are of no concern to any rule. */
function send(call: Call, verb: string | undefined, start: string): undefined {
  // As in `request("DELETE", url)`.
  const at = Number(/^(?:DELETE|POST)$/i.test(textOf(call.args[0])));
  const method = textOf(call.option("method") ?? (at ? call.args[0] : verb)).toUpperCase();
  const mutation = mutationIn(call.arg(at + 1, "json", "data", "body"));
  const target = textOf(call.arg(at, "url", "path"));
  const base = /^https?:/.test(target) ? "" : (startOf(call) ?? start);
  const address = base ? `${base.replace(/\/$/, "")}/${target.replace(/^\//, "")}` : target;
  // With no host, it goes to the program that is being tested.
  if (address.startsWith("/") || (method !== "DELETE" && !mutation)) return;
  const words = ["-X", mutation ? "POST" : method, address, "--data-raw", mutation ?? ""];
  call.emit(spawnAction(["curl", ...words.map((word) => word.replaceAll(HOLE, "…"))]));
}
