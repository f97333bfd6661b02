import type { Readable, Writable } from "node:stream";
import { deserializeMessage, type JSONRPCMessage, type Transport } from "@modelcontextprotocol/server";
import { type JsonObject, objectOr } from "../../model/json.js";

const NEWLINE = 10;
const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
/** A client writes a request's id before or after its parameters, so this much of each end is enough to find it. */
const END_BYTES = 256;
const LEADING_ID = /^\s*\{[^{[]*?"id"\s*:\s*(0|[1-9]\d*|"[\w .:-]*")/;
const TRAILING_ID = /"id"\s*:\s*(0|[1-9]\d*|"[\w .:-]*")[^}\]]*\}\s*$/;

/**
 * MCP over standard input and output. The official transport closes on a long line and is silent on a damaged one.
 * An agent may never restart the server, or may wait out the hook's timeout. This one answers both and goes on.
 */
export class SturdyTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  private chunks: Buffer[] = [];
  private size = 0;
  /** The requests that `shortcut` is answering, by id. */
  private readonly underWay = new Map<unknown, AbortController>();

  constructor(
    private readonly input: Readable,
    private readonly output: Writable,
    private readonly lineLimit: number,
    /** Gives the result of a request that the server need not see. */
    private readonly shortcut: (request: JsonObject, cancelled: AbortSignal) => Promise<object> | undefined,
  ) {}

  async start(): Promise<void> {
    this.input.on("data", (chunk: Buffer) => this.receive(chunk));
  }

  async send(message: object): Promise<void> {
    this.output.write(`${JSON.stringify(message)}\n`);
  }

  async close(): Promise<void> {
    this.input.destroy();
    this.onclose?.();
  }

  private receive(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.keep(chunk.subarray(start, end));
      this.finishLine();
      start = end + 1;
    }
    if (start < chunk.length) this.keep(chunk.subarray(start));
  }

  private keep(part: Buffer): void {
    this.chunks.push(part);
    this.size += part.length;
    if (this.size > this.lineLimit) this.chunks.splice(2, this.chunks.length - 4);
  }

  private finishLine(): void {
    const [line, size] = [Buffer.concat(this.chunks), this.size];
    this.chunks = [];
    this.size = 0;
    if (size > this.lineLimit) {
      this.refuse(line, INVALID_REQUEST, `it is larger than the limit of ${this.lineLimit / 1024 / 1024} MiB`);
      return;
    }
    const text = line.toString().trim();
    try {
      if (text) this.deliver(text);
    } catch (error) {
      if (error instanceof SyntaxError) this.refuse(line, PARSE_ERROR, "it is cut short or is not JSON");
      else this.refuse(line, INVALID_REQUEST, "it is not a JSON-RPC message");
    }
  }

  private deliver(text: string): void {
    const request = objectOr(JSON.parse(text));
    const { id } = request;
    if (request.method === "notifications/cancelled") this.underWay.get(objectOr(request.params).requestId)?.abort();
    const work = new AbortController();
    const answer = typeof id === "number" || typeof id === "string" ? this.shortcut(request, work.signal) : undefined;
    if (answer) void this.reply(id, answer, work);
    else this.onmessage?.(deserializeMessage(text));
  }

  /** In MCP, a request that was cancelled gets no reply. */
  private async reply(id: unknown, answer: Promise<object>, work: AbortController): Promise<void> {
    this.underWay.set(id, work);
    const result = await answer;
    this.underWay.delete(id);
    if (!work.signal.aborted) await this.send({ jsonrpc: "2.0", id, result });
  }

  private refuse(line: Buffer, code: number, cause: string): void {
    const [, id = "null"] =
      LEADING_ID.exec(line.subarray(0, END_BYTES).toString()) ??
      TRAILING_ID.exec(line.subarray(-END_BYTES).toString()) ??
      [];
    const error = { code, message: `Hookline refused this request: ${cause}.` };
    void this.send({ jsonrpc: "2.0", id: JSON.parse(id), error });
  }
}
