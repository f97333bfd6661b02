import type { Dispatcher } from "undici";
import { UserError } from "../model/errors.js";
import type { Environment } from "../model/roots.js";

/** A proxy on another machine cannot reach these, and has no business seeing what is sent to them. */
const LOOPBACK = "localhost,127.0.0.1,[::1]";

/** One for each setting, so that a resident server reuses its connections. */
const dispatchers = new Map<string, Dispatcher>();

/** A `fetch` that honours `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY` in `env`. Node's own ignores them. */
export function fetchFor(env: Environment): typeof fetch {
  const setting = (name: string) => (env[name.toLowerCase()] || env[name] || "").trim();
  const [httpProxy, httpsProxy, noProxy] = [setting("HTTP_PROXY"), setting("HTTPS_PROXY"), setting("NO_PROXY")];
  if (!(httpProxy || httpsProxy) || noProxy === "*") return fetch;

  const proxied = async (url: string | URL, init: object) => {
    const undici = await import("undici");
    const options = {
      httpProxy: addressOf(httpProxy, "HTTP_PROXY"),
      httpsProxy: addressOf(httpsProxy, "HTTPS_PROXY"),
      noProxy: `${noProxy},${LOOPBACK}`,
      // Most proxies open tunnels to port 443 alone, so plain HTTP is handed to them as it is.
      proxyTunnel: false,
    };
    const key = JSON.stringify(options);
    if (!dispatchers.has(key)) dispatchers.set(key, new undici.EnvHttpProxyAgent(options));
    return undici.fetch(url, { ...init, dispatcher: dispatchers.get(key) }).catch((error) => {
      throw faultOfProxy(error, [options.httpProxy, options.httpsProxy]) ?? error;
    });
  };
  return proxied as unknown as typeof fetch;
}

interface NetworkError extends NodeJS.ErrnoException {
  readonly errors?: readonly NetworkError[];
  readonly hostname?: string;
  readonly port?: number;
}

/** `fetch` buries it under "fetch failed", where it would be taken for the server's. */
function faultOfProxy(error: NetworkError, proxies: readonly string[]): UserError | undefined {
  const cause = error.cause ?? error.errors?.[0];
  if (cause instanceof Error) return faultOfProxy(cause, proxies);
  const status = /^Proxy .*\((\d+)\)/.exec(error.message)?.[1];
  if (status) return new UserError(`the proxy answered ${status}`);
  const unreached = proxies
    .filter(Boolean)
    .map((address) => new URL(address))
    .find(({ hostname, port }) => hostname === error.hostname || port === String(error.port));
  return unreached && new UserError(`the proxy at ${unreached.host} could not be reached (${error.code})`);
}

/** As for curl, the scheme may be left out. The error does not quote the value, which may hold a password. */
function addressOf(value: string, variable: string): string {
  const address = !value || value.includes("://") ? value : `http://${value}`;
  if (address && !URL.canParse(address)) throw new UserError(`${variable} is not an address such as http://proxy:8080`);
  return address;
}
