import { claudeCodeDialect } from "./claude-code/dialect.js";
import { codexDialect } from "./codex/dialect.js";
import type { Dialect } from "./dialect.js";
import type { DialectName } from "./hook.js";

export const DIALECTS: Readonly<Record<DialectName, Dialect>> = {
  codex: codexDialect,
  "claude-code": claudeCodeDialect,
};
