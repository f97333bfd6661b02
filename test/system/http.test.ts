import { once } from "node:events";
import http from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { fetchFor } from "../../src/system/http.js";
import { loopbackServer } from "../support/server.js";

test("HTTPS asks the proxy for a tunnel, also when its address has no scheme", async () => {
  const tunnels: string[] = [];
  const proxy = http.createServer().on("connect", ({ url }, socket) => {
    tunnels.push(url);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  await expect(
    fetchFor({ HTTPS_PROXY: `127.0.0.1:${proxy.address().port}` })("https://chat.invalid/x"),
  ).rejects.toThrow("the proxy answered 403");
  expect(tunnels).toEqual(["chat.invalid:443"]);
});

test("a proxy that is down is told from a server that is", async () => {
  const [proxy, server] = [await loopbackServer(), await loopbackServer()];
  for (const each of [proxy, server]) each.close();
  const request = fetchFor({ HTTPS_PROXY: proxy.url.replace("//", "//ann:pw@") });
  await expect(request("https://chat.invalid/")).rejects.toThrow(
    `the proxy at ${new URL(proxy.url).host} could not be reached (ECONNREFUSED)`,
  );
  await expect(request(server.url)).rejects.toThrow("fetch failed");
});

test("a malformed proxy is named, and not quoted", async () => {
  const request = fetchFor({ https_proxy: "http://ann:pw@[" })("https://chat.invalid/");
  await expect(request).rejects.toThrow(/^HTTPS_PROXY is not an address such as http:\/\/proxy:8080$/);
});
