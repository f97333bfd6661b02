// node scripts/measure/doctor.mjs FOLDER [--unlabelled]
// Scores `hookline doctor` against FOLDER/mistakes.tsv, on the files that FOLDER/index.tsv lists. No hook runs.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { BIN, scratch } from "../../bench/measure.mjs";

const LEAST_RECALL = 0.95;

if (!process.argv[2]) {
  console.error("Usage: node scripts/measure/doctor.mjs FOLDER [--unlabelled]");
  process.exit(2);
}
const folder = path.resolve(process.argv[2]);
const labels = rowsOf("mistakes.tsv");
const files = rowsOf("index.tsv").map(({ file }) => path.join(folder, file));

const { project, env, system } = scratch();
const args = [BIN, "doctor", "--system-root", system, "--json", ...files];
const { stdout, stderr } = spawnSync(process.execPath, args, {
  cwd: project,
  env,
  encoding: "utf8",
  maxBuffer: 2 ** 28,
});
if (!stdout) throw new Error(stderr);
const findings = JSON.parse(stdout).findings.map(({ file, rule, path: json_path, ...rest }) => ({
  ...rest,
  file: path.relative(folder, file).replaceAll(path.sep, "/"),
  kind: rule,
  json_path,
}));

const pairOf = ({ file, kind }) => `${kind} ${file}`;
const placeOf = (row) => `${pairOf(row)} ${row.json_path}`;
const wanted = labels.filter(({ evidence }) => evidence === "config");
const [pairs, places] = [pairOf, placeOf].map((nameOf) => {
  const [all, found] = [wanted, findings].map((rows) => new Set(rows.map(nameOf)));
  return { total: all.size, missed: [...all].filter((name) => !found.has(name)) };
});
const labelled = new Set(labels.map(placeOf));
const unlabelled = findings.filter((finding) => !labelled.has(placeOf(finding)));

console.log(`${files.length} files, ${findings.length} findings, ${unlabelled.length} of them without a label`);
console.log(`Found, by file and kind: ${pairs.total - pairs.missed.length} of ${pairs.total}`);
console.log(`Found, by exact place:   ${places.total - places.missed.length} of ${places.total}`);
for (const name of places.missed) console.log(`missed: ${name}`);
if (process.argv.includes("--unlabelled")) {
  for (const finding of unlabelled) console.log(`${finding.severity}: ${placeOf(finding)}\n    ${finding.message}`);
}
if (1 - pairs.missed.length / pairs.total < LEAST_RECALL) process.exitCode = 1;

function rowsOf(name) {
  const [header, ...rows] = fs
    .readFileSync(path.join(folder, name), "utf8")
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split("\t"));
  return rows.map((row) => Object.fromEntries(header.map((column, at) => [column, row[at]])));
}
