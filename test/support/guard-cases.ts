import fs from "node:fs";
import path from "node:path";
import { FIXTURES } from "./sandbox.js";

const regressions = fs.readdirSync(path.join(FIXTURES, "guard-regressions")).filter((name) => name.endsWith(".jsonl"));

export const CASE_FILES = ["guard-cases.jsonl", ...regressions.map((name) => `guard-regressions/${name}`)];

export const casesIn = (file: string) =>
  fs
    .readFileSync(path.join(FIXTURES, file), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Moves a case from /project and /home/user into a sandbox. */
export const placed = (text: string, box: { project: string; home: string }) =>
  text
    .replaceAll("../home/user", "../home")
    .replaceAll("~user/", "~home/")
    .replace(/(?<![\w.~-](?<!\\[nt]))\/(project|home\/user)(?![\w-])/g, (_, name) =>
      name === "project" ? box.project : box.home,
    );
