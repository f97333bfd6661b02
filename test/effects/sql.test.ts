import { expect, test } from "vitest";
import { looksLikeSql, mongoStatements, redisStatements, sqlStatements } from "../../src/effects/sql/index.js";

const summary = (statements) => statements.map(({ effect, targets }) => [effect, ...targets].join(" ")).join("; ");

test.each([
  ['drop table if exists public."订单", b cascade', "destroy public.订单 b"],
  ["BEGIN; TRUNCATE a, b; COMMIT", "read; destroy a b; read"],
  ["DELETE FROM t -- WHERE id = 1", "destroy t"],
  ["DELETE FROM t WHERE a = 2 OR (1=1) RETURNING *", "destroy t"],
  ["DELETE FROM t WHERE 1=1 AND a = 2", "write"],
  ["WITH d AS (DELETE FROM t RETURNING *) SELECT * FROM d WHERE a = 1", "destroy t"],
  ["EXPLAIN DELETE FROM t", "read"],
  ["EXPLAIN (ANALYZE) DELETE FROM t", "destroy t"],
  ["DO $$ BEGIN EXECUTE 'DROP TABLE ' || name; END $$", "destroy"],
  ["DO $$ BEGIN RAISE NOTICE 'DROP TABLE t'; END $$", "write"],
  ["SELECT $a$; DROP TABLE t$a$, TRUNCATE(1.5, 0) /* DROP TABLE t */", "read"],
  ["SELECT 'it\\'s'; DROP DATABASE `shop`", "read; destroy shop"],
  ["IF OBJECT_ID('t') IS NOT NULL DROP TABLE [dbo].[t]\nGO\nDROP TABLE #x", "destroy dbo.t; write"],
  ["\\c shop\nTRUNCATE t", "destroy t"],
  ["CREATE TEMP TABLE x (a int); DROP TABLE x", "write; write"],
  ["CREATE TRIGGER g AFTER DELETE ON a BEGIN SELECT 1; DELETE FROM b; END; DROP TABLE c", "write; destroy c"],
  ["GRANT DELETE, TRUNCATE ON t TO u; ALTER TABLE t DROP COLUMN c; DROP INDEX i", "write; write; write"],
])("SQL: %s", (text, expected) => expect(summary(sqlStatements(text))).toBe(expected));

test.each(["DROP TABLE users", "truncate a1, b1 cascade;", "-- x\ndelete from t", "SELECT 1; DROP TABLE t"])(
  "%s looks like SQL",
  (text) => expect(looksLikeSql(text)).toBe(true),
);

test.each([
  "drop the table from the docs",
  "truncate long lines",
  "Truncate logs",
  "DROP TABLE fails on replicas",
  "delete from the list",
])("%s is prose", (text) => expect(looksLikeSql(text)).toBe(false));

test.each([
  ["db.users.drop()", "destroy users"],
  ["db.getCollection('a').deleteMany({ })", "read; destroy a"],
  ["db.a.deleteMany({old: true})", "write"],
  ["db.runCommand({dropDatabase: 1})", "destroy"],
  ["db.log.find({text: 'db.dropDatabase()'}) // db.a.drop()", "read"],
])("Mongo: %s", (text, expected) => expect(summary(mongoStatements(text))).toBe(expected));

test("Redis commands are classed by their first word", () => {
  expect(summary(redisStatements("GET flushall\r\nSET a FLUSHDB\n\nflushdb async"))).toBe("read; write; destroy");
});
