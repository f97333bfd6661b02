/** What one statement would do to a database. */
export interface Statement {
  /** `destroy` drops or empties a whole database, schema, table or collection. */
  readonly effect: "read" | "write" | "destroy";
  /** As a message would name it: `SELECT`, `DROP TABLE`, `dropDatabase`, `FLUSHALL`. */
  readonly verb: string;
  /** The names of what it destroys, where it gives any. */
  readonly targets: readonly string[];
}

/** Stands for each key in a listing of them all. */
export const EVERY_KEY = "(every-key)";
