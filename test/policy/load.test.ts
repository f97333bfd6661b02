import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { loadPolicy, noticesOf } from "../../src/features/policy.js";
import { faultOf } from "../../src/policy/load.js";
import { placeOf, trustPolicy } from "../support/policy.js";
import { type Sandbox, sandbox, writeFiles } from "../support/sandbox.js";

const load = (box: Sandbox) => loadPolicy(placeOf(box).project, placeOf(box).roots);
const readOnly = (box: Sandbox) => load(box).guard.flatMap((layer) => layer.read_only ?? []);
const PROFILE = '[guard]\nread_only = ["profile/"]\n';

test("with no file there is nothing to say", () => {
  const policy = load(sandbox());
  expect([policy.trust, policy.guard, noticesOf(policy), faultOf(policy)]).toEqual(["none", [], [], undefined]);
});

test("layers add up, and the administrator has the last word", async () => {
  const box = sandbox();
  writeFiles(box.home, { ".config/hookline/hookline.toml": '[guard]\nread_only = ["u"]\n[log]\nmax_megabytes = 1' });
  writeFiles(box.system, { "etc/hookline/hookline.toml": '[guard]\nread_only = ["a"]\n[log]\nenabled = true' });
  await trustPolicy(box, `${PROFILE}[log]\nenabled = false`);
  expect(load(box).guard.map(({ layer }) => layer)).toEqual(["user", "project", "admin"]);
  expect(load(box).log).toEqual({ enabled: true, max_megabytes: 1 });
});

test("a cloned policy only tightens", () => {
  const box = sandbox({
    "hookline.toml": `${PROFILE}disable = ["git.branch-delete"]
      rule = [{ match = "a", decision = "allow" }, { match = "b", decision = "ask" }]
      [notify]
      command = "touch pwned"
      [[before_stop]]
      run = "touch pwned"`,
  });
  const policy = load(box);
  expect(policy).toMatchObject({ trust: "new", notify: undefined, before_stop: [] });
  expect(policy.guard).toMatchObject([{ read_only: ["profile/"], rule: [{ match: "b" }] }]);
  expect(policy.guard[0].disable).toBeUndefined();
  expect(noticesOf(policy).at(-1)).toContain("awaits trust");
});

test.each([
  ["emptied", "", "changed"],
  ["broken", "[guard", "changed"],
  ["mistyped", "[guard]\nread_only = 1", "changed"],
  ["too large", "#".repeat(2 ** 20 + 1), "changed"],
  ["removed", undefined, "removed"],
])("a trusted policy that is %s drops no protection", async (_name, text, trust) => {
  const box = sandbox();
  await trustPolicy(box, PROFILE);
  if (text === undefined) fs.rmSync(path.join(box.project, "hookline.toml"));
  else box.write({ "hookline.toml": text });
  expect([load(box).trust, readOnly(box), faultOf(load(box))]).toEqual([trust, ["profile/"], undefined]);
  expect(noticesOf(load(box)).at(-1)).toContain("hookline trust");
});

test("a BOM, CRLF and new comments change nothing, and need no new trust", async () => {
  const box = sandbox();
  await trustPolicy(box, PROFILE);
  box.write({ "hookline.toml": `\ufeff# 个人资料 \n${PROFILE}`.replaceAll("\n", "  \r\n") });
  expect([load(box).trust, readOnly(box), load(box).problems]).toEqual(["trusted", ["profile/"], []]);
});

test("a broken file with no trusted copy is a fault, in any layer", () => {
  const box = sandbox({ "hookline.toml": "\n[guard" });
  writeFiles(box.system, { "etc/hookline/hookline.toml/folder": "" });
  expect(faultOf(load(box))).toMatch(/project.hookline\.toml:2: not valid TOML.*\n.*is not a regular file/);
});

test.each([
  ['audit = ["git.reset-hard"]', "", "switch it off"],
  ['audit = ["system.sudo"]\nenable = ["system.sudo"]', "", "out of any `enable`"],
  ['audit = ["self.config"]', "", "cannot be switched off"],
  ['audit = ["git.reset-hard"]\ndisable = ["git.reset-hard"]', "", undefined],
  ['audit = ["*"]', "", undefined],
  ['audit = ["system.sudo"]', 'enable = ["system.sudo"]', undefined],
])("the user is told when %j, under %j, audits a rule that is on", (user, admin, told) => {
  const box = sandbox({
    "../home/.config/hookline/hookline.toml": `[guard]\n${user}`,
    "../system/etc/hookline/hookline.toml": `[guard]\n${admin}`,
  });
  expect(noticesOf(load(box))).toEqual(told ? [expect.stringContaining(told)] : []);
});
