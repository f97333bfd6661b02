import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, UserError } from "../../model/errors.js";
import { asString, isObject, type JsonObject, parseObject } from "../../model/json.js";
import type { Environment } from "../../model/roots.js";
import { fetchFor } from "../../system/http.js";

const REQUEST_TIMEOUT_MS = 10_000;
const MOST_ATTEMPTS = 3;
const LONGEST_WAIT_SECONDS = 30;
const QUOTED = 200;
const PASSING_STATUSES = [429, 500, 502, 503, 504];
/** Inside an HTTP 200: Feishu's rate limit, and "busy" from DingTalk and WeCom. */
const PASSING_CODES = [11232, -1];
/** Services that put a code in their answer mean success by one of these. */
const SUCCESS_CODES = [0, 200];

export interface Post {
  readonly url: string;
  readonly body: object;
  readonly headers?: Record<string, string>;
  /** Whether an answer with no error in it is the service's own, and not some other server's page. */
  isReceipt?(answer: JsonObject, text: string): boolean;
}

/** Tries again after a failure that may pass. No error quotes the address, which may be a secret. */
export async function deliver(post: Post, env: Environment): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const { response, text } = await request(post, env);
    const answer = parseObject(text) ?? {};
    const code = errorCodeIn(answer);
    if (response.ok && code === undefined && answer.ok !== false && answer.success !== false) {
      if (post.isReceipt?.(answer, text) === false)
        throw new UserError("the answer was not the service's. Check the address");
      return;
    }
    const mayPass = PASSING_STATUSES.includes(response.status) || PASSING_CODES.includes(code ?? 0);
    const wait = secondsAskedFor(response, answer) ?? attempt;
    if (!mayPass || attempt === MOST_ATTEMPTS || wait > LONGEST_WAIT_SECONDS) {
      const status = response.ok ? ["with an error:", code] : [response.status];
      throw new UserError(["the server answered", ...status, detailIn(answer, text)].filter(Boolean).join(" "));
    }
    await sleep(wait * 1000);
  }
}

function errorCodeIn({ errcode, code }: JsonObject): number | undefined {
  const given = errcode ?? code;
  return typeof given === "number" && !SUCCESS_CODES.includes(given) ? given : undefined;
}

function detailIn({ description, errmsg, msg, message, error }: JsonObject, text: string): string {
  return (asString(description ?? errmsg ?? msg ?? message ?? error) ?? /^\w+$/.exec(text)?.[0] ?? "").slice(0, QUOTED);
}

/** `Retry-After` is a number of seconds, or a date. Telegram gives its wait in the body. */
function secondsAskedFor({ headers }: Response, { parameters }: JsonObject): number | undefined {
  const asked = headers.get("retry-after") ?? String(isObject(parameters) && parameters.retry_after);
  const seconds = /^[\d.]+$/.test(asked) ? Number(asked) : (Date.parse(asked) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(seconds, 0);
}

async function request({ url, body, headers }: Post, env: Environment) {
  try {
    const response = await fetchFor(env)(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: JSON.stringify(body),
      redirect: "manual",
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    return { response, text: await response.text() };
  } catch (error) {
    if (error instanceof UserError) throw error;
    const { name, cause } = error as Error;
    if (name === "TimeoutError") throw new UserError(`no answer came in ${REQUEST_TIMEOUT_MS / 1000} seconds`);
    throw new UserError(
      `the request could not be made (${codeOf(cause) ?? "check the address, the token and any proxy"})`,
    );
  }
}
