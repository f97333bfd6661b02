import path from "node:path";
import { parse } from "yaml";
import { objectOr } from "../../model/json.js";
import { findTable, readConfig, serverFrom } from "../common/server-entries.js";
import type { FindServer } from "../servers.js";
import { dshFolder } from "./facts.js";

export const findServer: FindServer = (name, search) => {
  const file = path.join(dshFolder(search), "cordis.patch.yml");
  const patches = readConfig(file, (text) => parse(text, { logLevel: "error" }));
  const rows = [patches].flat().flatMap((patch) => objectOr(patch).insert ?? []);
  const entry = rows.map((row) => findTable(row, "config")).find((config) => config?.serverName === name);
  return serverFrom(entry, name, search);
};
