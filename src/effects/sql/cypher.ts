import type { Statement } from "./statement.js";

/** The statements of a Neo4j script. */
export function cypherStatements(script: string): Statement[] {
  return script.split(";").map((text): Statement => {
    const code = text
      .replace(/'[^']*'|"[^"]*"/g, "''")
      .replace(/\s+/g, " ")
      .trim()
      .toUpperCase();
    if (/^(?:MATCH ?\(\w+(?::\w+)?\) (?:DETACH )?DELETE |DROP DATABASE )/.test(code))
      return { effect: "destroy", verb: code.startsWith("DROP") ? "DROP DATABASE" : "DELETE", targets: [] };
    const verb = /\b(?:CREATE|MERGE|SET|DELETE|REMOVE|DROP)\b/.exec(code)?.[0];
    return { effect: verb ? "write" : "read", verb: verb ?? "MATCH", targets: [] };
  });
}
