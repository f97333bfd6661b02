import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { breachesOf } from "../../src/install/trust/baseline.js";
import { siteOf } from "../support/policy.js";
import { type Files, sandbox, writeFiles } from "../support/sandbox.js";
import { announce, decisions, deny, placeIn, talkIn, trust } from "./support.js";

const PACKAGE = "node_modules/@acme/policy";
const BASE = `[guard]\nread_only = ["/infra/"]\n${deny("make ship")}[[before_stop]]\nrun = "true"\n`;
const EXTENDS = 'extends = ["@acme/policy"]\n';
const extending = (files: Files = {}) =>
  sandbox({ "hookline.toml": EXTENDS, [`${PACKAGE}/hookline.toml`]: BASE, ...files });

test.each<[string, Files]>([
  ["./policies/base.toml", { "policies/base.toml": BASE }],
  [".\\\\policies", { "policies/hookline.toml": BASE }],
  ["~/base.toml", { "../home/base.toml": BASE }],
  ["plain", { "node_modules/plain/hookline.toml": BASE, "node_modules/plain/package.json": { main: "index.js" } }],
  ["above", { "../node_modules/above/p.toml": BASE, "../node_modules/above/package.json": { main: "p.toml" } }],
  ["@a/b/strict.toml", { "node_modules/@a/b/strict.toml": BASE }],
  [
    "@a/b/web",
    {
      "node_modules/@a/b/src/web.toml": BASE,
      "node_modules/@a/b/package.json": { exports: { "./*": "./src/*.toml" } },
    },
  ],
])("the base %s applies, from the folder of the policy that extends it", async (name, files) => {
  const box = sandbox({ "hookline.toml": `extends = "${name}"`, ...files });
  const expected = { "make ship": "deny", "touch infra/x": "deny", "touch x": "pass" };
  expect(await decisions(box, expected)).toEqual(expected);
  expect(siteOf(box).policy.before_stop).toEqual([]);
  await trust(box);
  expect(siteOf(box).policy).toMatchObject({ trust: "trusted", problems: [], before_stop: [{ folder: box.project }] });
});

test("a linked package finds its own bases, and one that is reached twice counts once", async () => {
  const store = "node_modules/.pnpm/policy@1/node_modules";
  const box = sandbox({
    "hookline.toml": 'extends = ["policy", "policy/more.toml"]',
    [`${store}/policy/hookline.toml`]: 'extends = ["core"]',
    [`${store}/policy/more.toml`]: 'extends = ["core"]',
    [`${store}/core/hookline.toml`]: BASE,
  });
  fs.symlinkSync(path.join(box.project, store, "policy"), path.join(box.project, "node_modules/policy"), "junction");
  await trust(box);
  expect(siteOf(box).policy).toMatchObject({ problems: [], before_stop: [{ run: "true" }] });
});

test("the user's own policy may extend one too", async () => {
  const box = sandbox();
  writeFiles(box.home, {
    ".config/hookline/hookline.toml": 'extends = "./team.toml"',
    ".config/hookline/team.toml": BASE,
  });
  expect((await announce(box, "touch infra/x")).decision).toBe("deny");
  fs.rmSync(path.join(box.home, ".config/hookline/team.toml"));
  expect((await announce(box, "touch infra/x")).decision).toBe("deny");
});

test("trust covers the base: an upgrade tightens at once, and loosens and runs nothing before its review", async () => {
  const box = extending();
  await trust(box);
  box.write({ [`${PACKAGE}/hookline.toml`]: `${deny("make drop")}[[before_stop]]\nrun = "touch ran"` });
  expect(await decisions(box, { "make ship": "", "make drop": "" })).toEqual({
    "make ship": "deny",
    "make drop": "deny",
  });
  expect(siteOf(box).policy).toMatchObject({ trust: "changed", before_stop: [{ run: "true" }] });
  const { policy } = (await trust(box)).folders[0];
  expect(policy.bases).toMatchObject([{ before: BASE, after: expect.stringContaining("touch ran") }]);
  expect(policy.loosenings).toContain('drops the deny rule for "make ship"');
  expect((await announce(box, "make ship")).decision).toBeUndefined();
});

test.each([
  ["missing", undefined, /hookline\.toml:1: extends: "@acme\/policy" is missing: .*trusted copy stays in force/],
  ["broken", "[guard", /policy.hookline\.toml:1: not valid TOML/],
  [
    "in a circle",
    `extends = "../../../hookline.toml"\n${BASE}`,
    /makes a circle: .*project.hookline\.toml extends .*policy/,
  ],
])("a trusted base that is %s drops nothing, and the user is told", async (_name, text, message) => {
  const box = extending();
  await trust(box);
  if (text) box.write({ [`${PACKAGE}/hookline.toml`]: text });
  else fs.rmSync(path.join(box.project, "node_modules"), { recursive: true });
  expect(await announce(box, "make ship")).toMatchObject({ decision: "deny", toUser: expect.stringMatching(message) });
  expect((await announce(box, "npm install")).decision).toBeUndefined();
  expect(siteOf(box).policy.before_stop).toHaveLength(1);
  if (text) await expect(trust(box)).rejects.toThrow(message);
});

test.each([
  [`${EXTENDS}${deny("a")}`, "the package @acme/policy is not installed"],
  [`extends = "base.toml"\n${deny("a")}`, 'write "./base.toml"'],
  [`extends = "@acme/policy@1.2.0"\n${deny("a")}`, "leave the version out"],
  [`extends = "https://example.invalid/a.toml"\n${deny("a")}`, "nothing is downloaded"],
  [`${deny("a")}extends = ["./base.toml"]`, "move it to the top of the file"],
])("without a trusted copy, the rest applies and nothing can be trusted: %j", async (text, message) => {
  const box = sandbox({ "hookline.toml": text, "base.toml": "" });
  expect(await announce(box, "a")).toMatchObject({ decision: "deny", toUser: expect.stringContaining(message) });
  expect((await announce(box, "npm install")).decision).toBeUndefined();
  await expect(trust(box)).rejects.toThrow(message);
});

test("the guard protects a base as it does the policy", async () => {
  const box = extending({ "hookline.toml": 'extends = ["@acme/policy", "./team.toml"]', "team.toml": "" });
  await trust(box);
  const expected = {
    "echo > team.toml": "ask",
    [`sed -i d ${PACKAGE}/hookline.toml`]: "ask",
    "rm -rf node_modules/@acme": "ask",
    [`cat team.toml ${PACKAGE}/hookline.toml`]: "pass",
  };
  expect(await decisions(box, expected)).toEqual(expected);
});

test("`explain` names the file that a rule came from", async () => {
  const box = extending();
  expect((await box.hookline(["explain", "make ship"])).stdout.replace(/\s+/g, " ")).toContain(
    `from ${PACKAGE}/hookline.toml`,
  );
});

test.each<[Files, string[]]>([
  [
    {
      "hookline.toml": `${EXTENDS}[guard]\nread_only = ["a/", "!a/b"]\nrule = [{ match = "npm test", decision = "allow" }]`,
    },
    [],
  ],
  [{ "hookline.toml": BASE }, []],
  [{ "hookline.toml": "" }, ["does not extend", "read_only", "make ship", "before_stop"]],
  [{ "hookline.toml": BASE.replace('"deny"', '"audit"') }, ["does not extend", "make ship"]],
  [
    { "hookline.toml": `${EXTENDS}[guard]\ndisable = ["path.secret"]\nnot_secret = [".env"]` },
    ["path.secret off", "not_secret"],
  ],
  ...["git push --force", "git clean -fd", "git branch -D topic", "terraform *"].map((match): [Files, string[]] => [
    { "hookline.toml": `${EXTENDS}[guard]\nrule = [{ match = "${match}", decision = "allow" }]` },
    [`allows "${match}"`],
  ]),
  [
    { "hookline.toml": `${EXTENDS}[log]\nenabled = false\n[masking]\nenabled = false` },
    ["masking.enabled", "log.enabled"],
  ],
  [{ "web/hookline.toml": '[guard]\ndisable = ["database.destroy"]' }, ["database.destroy off"]],
  [{ "hookline.toml": `${EXTENDS}[gaurd]` }, ["unknown key"]],
])("against a base, %j has these breaches: %j", async (files, expected) => {
  const breaches = await breachesOf("@acme/policy", placeIn(extending(files)));
  expect(breaches.map(({ message }) => message)).toEqual(expected.map((text) => expect.stringContaining(text)));
});

test("`doctor --base` fails a repository without the base, and one whose policy is gone", async () => {
  const box = extending();
  const check = (base: string) => box.hookline(["doctor", "--base", base]);
  expect((await check("@acme/policy")).code).toBe(0);
  expect(await check("@acme/other")).toMatchObject({ code: 1, stderr: expect.stringContaining("not installed") });
  fs.rmSync(path.join(box.project, "hookline.toml"));
  expect(await check("@acme/policy")).toMatchObject({ code: 1, stdout: expect.stringContaining("does not extend") });
});

test("a repository whose folders git cannot list does not pass for one that keeps the base", async () => {
  const box = extending({ "web/hookline.toml": '[guard]\ndisable = ["database.destroy"]', ".git/HEAD": "damaged" });
  await expect(breachesOf("@acme/policy", placeIn(box))).rejects.toThrow("cannot be listed");
});

test("installing the packages again is ordinary, and the base holds meanwhile", async () => {
  const box = extending({ ".gitignore": "node_modules\n" });
  await trust(box);
  const expected = { "rm -rf node_modules && npm ci": "pass", [`rm ${PACKAGE}/hookline.toml`]: "ask" };
  expect(await decisions(box, expected)).toEqual(expected);
  expect((await box.hookline(["explain", "make ship"])).stdout).toContain("Ask the owners of that package");
  fs.rmSync(path.join(box.project, "node_modules"), { recursive: true });
  expect((await announce(box, "make ship")).decision).toBe("deny");
});

test("a base that was never installed holds up all but its install, and then guards", async () => {
  const box = sandbox({ "hookline.toml": EXTENDS, "package.json": {} });
  const refused = [
    "make ship",
    "touch infra/x",
    "cat notes.txt",
    "npm ci && make ship",
    "npm ci > infra/x",
    "npm test",
    "npx wrangler deploy",
  ];
  const passing = [
    ...["npm install", "npm i -D @acme/policy", "yarn", "bun install", "uv sync", "git submodule update --init"],
    ...["corepack enable && pnpm install --frozen-lockfile 2>&1 | tail -5", "npx pnpm@10 install"],
    ...["cd . && CI=1 timeout 600 npm ci >/dev/null", "ls -la; cat package.json"],
  ];
  const expected = Object.fromEntries([
    ...refused.map((each) => [each, "deny"]),
    ...passing.map((each) => [each, "pass"]),
  ]);
  expect(await decisions(box, expected)).toEqual(expected);
  const talk = talkIn(box);
  expect(await talk.start("mcp__db__drop", {})).toMatchObject({ decision: "deny" });
  expect((await talk.start("Read", { file_path: path.join(box.project, "package.json") })).decision).toBeUndefined();
  const { stdout } = await box.hookline(["explain", "make ship"]);
  expect(stdout.replace(/\s+/g, " ")).toMatch(/`@acme\/policy`, which .* extends, is not installed/);

  box.write({ [`${PACKAGE}/hookline.toml`]: BASE });
  const guarded = { "make ship": "deny", "npm test": "pass" };
  expect(await decisions(box, guarded)).toEqual(guarded);
  // It has been seen, though not trusted.
  fs.rmSync(path.join(box.project, "node_modules"), { recursive: true });
  expect(await decisions(box, guarded)).toEqual(guarded);
});

test("so does one that a trusted policy comes to extend, unless the user has switched that rule off", async () => {
  const box = extending();
  await trust(box);
  box.write({ "hookline.toml": 'extends = ["@acme/policy", "@acme/more"]' });
  expect((await announce(box, "npm test")).decision).toBe("deny");
  writeFiles(box.home, { ".config/hookline/hookline.toml": '[guard]\ndisable = ["policy.missing-base"]' });
  expect((await announce(box, "npm test")).decision).toBeUndefined();
});

test("a package's missing base holds up the work in that package, and another repository's holds up none", async () => {
  const box = sandbox({ "web/hookline.toml": EXTENDS, "../other/hookline.toml": EXTENDS });
  const expected = { "touch web/x": "deny", "cd web && npm ci": "pass", "touch x": "pass", "cat ../other/x": "pass" };
  expect(await decisions(box, expected)).toEqual(expected);
});
