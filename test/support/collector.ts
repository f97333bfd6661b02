import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import schema from "otlp-schema/build/src/generated/root.js";
import { onTestFinished } from "vitest";

/** `otlp-schema` is a release of OpenTelemetry's own transformer that still ships the whole compiled schema. */
const { ExportLogsServiceRequest: type } = schema.opentelemetry.proto.collector.logs.v1;

const plain = (value) => value.arrayValue?.values.map(plain) ?? Object.values(value)[0];
const byKey = (pairs) => Object.fromEntries(pairs.map(({ key, value }) => [key, plain(value)]));

/** A loopback OTLP/HTTP receiver. It answers with `status`, and keeps a request's records only if that is 200. */
export async function collector() {
  const state = { status: 200, requests: [], records: [] };
  const server = http.createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    state.requests.push({ url: request.url, headers: request.headers, body });
    if (state.status === 200) {
      for (const { resource, scopeLogs } of type.toObject(type.decode(body), { longs: String }).resourceLogs) {
        for (const { attributes, ...record } of scopeLogs.flatMap(({ logRecords }) => logRecords))
          state.records.push({ ...byKey(resource.attributes), ...byKey(attributes), ...record });
      }
    }
    response.writeHead(state.status).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const stop = () => void server.close().closeAllConnections();
  const start = () => once(server.listen(port, "127.0.0.1"), "listening");
  onTestFinished(stop);
  return Object.assign(state, { url: `http://127.0.0.1:${port}`, stop, start });
}
