import { EVERY_KEY, type Statement } from "./statement.js";

const READING =
  /^(?:[HM]?GET|HMGET|HGETALL|GETRANGE|GETBIT|H?KEYS|HVALS|[HSZ]?SCAN|H?EXISTS|TYPE|P?TTL|(?:STR|[HLX])LEN|[LZX](?:REV)?RANGE\w*|LINDEX|SMEMBERS|SISMEMBER|[SZ]CARD|ZSCORE|ZRANK|ZCOUNT|XINFO|XREAD|XPENDING|INFO|PING|ECHO|DBSIZE|SELECT|AUTH|MONITOR|MEMORY|OBJECT|SLOWLOG|TIME|ROLE|DUMP|RANDOMKEY|P?SUBSCRIBE|COMMAND|HELP|QUIT|MULTI|EXEC|JSON\.GET)$/;

/** One Redis command, given as its words. */
export function redisStatement(words: readonly (string | undefined)[]): Statement {
  const verb = words[0]?.toUpperCase() ?? "";
  const operand = words[1]?.toUpperCase() ?? "";
  const scriptFlushes = verb === "EVAL" && /CALL\s*\(\s*["']FLUSH(?:ALL|DB)/.test(operand);
  const listsAll = /["']KEYS["'] ?, ?["']\*["']/.test(operand) || (operand.includes("KEYS") && words.at(-1) === "*");
  const deletesAll =
    verb === "EVAL"
      ? listsAll && /["'](?:DEL|UNLINK)["']/.test(operand)
      : (verb === "DEL" || verb === "UNLINK") && words.includes(EVERY_KEY);
  if (verb === "FLUSHALL" || verb === "FLUSHDB" || scriptFlushes || deletesAll)
    return { effect: "destroy", verb, targets: [] };
  const inspects = /^(?:CONFIG|CLIENT|CLUSTER|ACL)$/.test(verb) && /^(?:GET|LIST|INFO|NODES|WHOAMI)$/.test(operand);
  return { effect: inspects || READING.test(verb) ? "read" : "write", verb, targets: [] };
}

/** Redis commands, one on each line, as a client reads them from its input. */
export function redisStatements(script: string): Statement[] {
  return script.split("\n").flatMap((line) => {
    const words = line.match(/"[^"]*"|'[^']*'|\S+/g);
    return words ? [redisStatement(words.map((word) => word.replace(/^["']|["']$/g, "")))] : [];
  });
}
