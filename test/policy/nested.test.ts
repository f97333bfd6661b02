import { expect, test } from "vitest";
import { loadPolicy } from "../../src/features/policy.js";
import { linesOf } from "../features/checks/support.js";
import { type Files, sandbox, writeFiles } from "../support/sandbox.js";
import { announce, commit, decisions, deny, placeIn, talkIn, trust } from "./support.js";

const DB = "packages/db";

async function monorepo(root: string, inner: string, files: Files = {}) {
  const box = sandbox({
    "hookline.toml": root,
    [`${DB}/hookline.toml`]: inner,
    [`${DB}/a.ts`]: "",
    "web/b.ts": "",
    ...files,
  });
  commit(box);
  await trust(box);
  return box;
}

/** Appends where it ran, and its arguments, to a file beside the project. */
const noting = (name: string, words = "") => `echo ${name} \${PWD#*/project} ${words} >> \${HOME}/../ran`;

test("a package's policy meets a call that takes a folder above it, or that a flag points at it", async () => {
  const rules = ["terraform apply", "make ship", "git push", "npm publish", "pnpm publish", "uv publish"].map(deny);
  const box = await monorepo("", `[guard]\nread_only = ["a.ts"]\nsecret = ["keys"]\n${rules.join("")}`, {
    "package.json": { workspaces: ["packages/*", "web"] },
    "web/package.json": { name: "web" },
    [`${DB}/package.json`]: { name: "@acme/db" },
    [`${DB}/keys`]: "k",
  });
  const refused = [
    ...["rm -rf packages", "git rm -r packages", "mv packages old", "tar cf /tmp/all.tar packages"],
    ...[`terraform -chdir=${DB} apply`, `make -C ${DB} ship`, `git -C ${DB} push`, `uv --directory ${DB} publish`],
    ...[`npm publish -w ${DB}`, "npm publish --workspaces", "pnpm --filter @acme/db publish"],
  ];
  const passing = ["rm -rf web", "ls -R packages", "terraform -chdir=web apply", "npm publish -w web", "npm publish"];
  const expected = Object.fromEntries([
    ...refused.map((each) => [each, "deny"]),
    ...passing.map((each) => [each, "pass"]),
  ]);
  expect(await decisions(box, expected)).toEqual(expected);
});

test("started in a package, both policies apply, each from its own folder", async () => {
  const box = await monorepo(
    `[guard]\nread_only = ["/docs/"]\n${deny("pnpm db:push")}`,
    `[guard]\nread_only = ["/migrations/"]\n${deny("pnpm seed")}`,
  );
  const expected = {
    "pnpm db:push": "deny",
    "pnpm seed": "deny",
    "touch ../../docs/x": "deny",
    "touch migrations/x": "deny",
    "touch docs/x ../../migrations/x": "pass",
    "rm ../../hookline.toml": "ask",
  };
  expect(await decisions(box, expected, DB)).toEqual(expected);
});

test("started at the root, a package's rules apply to the calls that touch it", async () => {
  const box = await monorepo("", `[guard]\nread_only = ["migrations/"]\ndisable = ["git.*"]\n${deny("pnpm seed")}`);
  const expected = {
    "pnpm seed": "pass",
    [`cd ${DB} && pnpm seed`]: "deny",
    [`touch ${DB}/migrations/x`]: "deny",
    [`cd ${DB} && git push --force`]: "deny",
  };
  expect(await decisions(box, expected)).toEqual(expected);
});

test("an inner policy lifts nothing that an outer one protects", async () => {
  const inner = `[guard]\nnot_secret = ["*.dat", ".env"]\ndisable = ["git.*", "path.*", "database.destroy"]
    rule = [{ match = "git push --force", decision = "allow" }, { match = "pnpm db:push", decision = "allow" }]
    [masking]\nenabled = false\n[log]\nmax_megabytes = 1`;
  const outer = `[masking]\nenabled = true\n[guard]\nsecret = ["*.dat"]\nenable = ["git.*", "path.secret"]\n${deny("pnpm db:push")}`;
  const box = await monorepo(outer, inner, { [`${DB}/k.dat`]: "x", [`${DB}/.env`]: "A=1" });
  const held = { "cat k.dat": "deny", "cat .env": "deny", "git push --force": "deny", "pnpm db:push": "deny" };
  expect(await decisions(box, { ...held, "dropdb app": "" }, DB)).toEqual({ ...held, "dropdb app": "pass" });
  const { project, roots } = placeIn(box, DB);
  expect(loadPolicy(project, roots)).toMatchObject({ masking: { enabled: true }, log: { max_megabytes: 1 } });

  // The control: it is the outer policy that holds them.
  box.write({ "hookline.toml": "" });
  await trust(box);
  expect(Object.values(await decisions(box, held, DB))).toEqual(["pass", "pass", "allow", "allow"]);
});

test("a package's policy does not move the administrator's paths away from the root", async () => {
  const box = await monorepo("", "");
  writeFiles(box.system, { "etc/hookline/hookline.toml": '[guard]\nread_only = ["/web/"]' });
  expect((await announce(box, "touch ../../web/b.ts", DB)).decision).toBe("deny");
});

const checks = (name: string) => `[[after_edit]]\nrun = '${noting(`${name}-edit`, "{files}")}'
  [[before_stop]]\nrun = '${noting(`${name}-stop`)}'
  [[before_command]]\nmatch = "make ship"\nrun = '${noting(`${name}-command`)}'
  [[hook]]\nevent = "PreToolUse"\nmatcher = "Write"\ncommand = '${noting("hook")}'`;

test.each([".", DB])("started in %s, each policy's commands start in its folder and get its files", async (start) => {
  const box = await monorepo(checks("root"), checks("db"));
  const talk = talkIn(box, start);
  await talk.say();
  await talk.write(`${box.project}/${DB}/a.ts`, "1");
  await talk.start("Bash", { command: `cd ${box.project}/${DB} && make ship` });
  await talk.stop();
  expect(linesOf(box, "ran").toSorted()).toEqual([
    `db-command /${DB}`,
    `db-edit /${DB} ./a.ts`,
    `db-stop /${DB}`,
    "hook",
    `hook /${DB}`,
    "root-command",
    `root-edit ./${DB}/a.ts`,
    "root-stop",
  ]);
});

test("a package's checks run for what a shell call changed there, and for nothing else", async () => {
  const gate = '[[before_stop]]\nrun = "test ! -s a.ts"\nmax_retries = 1';
  const box = await monorepo("", `[[after_edit]]\nrun = '${noting("db", "{files}")}'\n${gate}`, {
    gen: `date +%N > ${DB}/a.ts`,
  });
  const talk = talkIn(box);
  await talk.say();
  await talk.write(`${box.project}/web/b.ts`, "1");
  expect([(await talk.stop()).decision, linesOf(box, "ran")]).toEqual([undefined, []]);
  for (const turn of [1, 2]) {
    await talk.say();
    await talk.shell("sh gen");
    expect((await talk.stop()).reason).toContain(`\`test ! -s a.ts\` in "${DB}"`);
    await talk.program(`: > ${DB}/a.ts`);
    expect((await talk.stop()).decision).toBeUndefined();
    expect(linesOf(box, "ran")).toEqual(Array(2 * turn).fill(`db /${DB} ./a.ts`));
  }
});

test("a package's policy that awaits trust runs nothing, and the user is told", async () => {
  const box = await monorepo("", "");
  box.write({ [`${DB}/hookline.toml`]: checks("db") });
  const talk = talkIn(box);
  await talk.say();
  const { before } = await talk.write(`${box.project}/${DB}/a.ts`, "1");
  await talk.stop();
  expect(before.toUser).toContain(`${DB}/hookline.toml awaits trust`);
  expect(linesOf(box, "ran")).toEqual([]);
});

test("a broken policy below holds up no trust, and refuses calls in its own folder alone", async () => {
  const box = sandbox({
    "hookline.toml": deny("a"),
    "fixtures/hookline.toml": "[guard",
    "package.json": { workspaces: ["fixtures"] },
    "fixtures/package.json": {},
  });
  expect((await trust(box)).warnings.join()).toContain("fixtures/hookline.toml:1");
  const expected = {
    "cat fixtures/x": "deny",
    "echo x > fixtures/x": "deny",
    "cd fixtures && make": "deny",
    "npm exec -w fixtures -- rm x": "deny",
    "cat fixtures/hookline.toml": "pass",
    "echo '[guard]' > fixtures/hookline.toml": "ask",
    "touch x && grep -r x .": "pass",
  };
  expect(await decisions(box, expected)).toEqual(expected);
});

test("explain tells of a typo in the policy of a package that the command touches", async () => {
  const box = await monorepo("", '[guard]\nreadonly = ["a.ts"]');
  const { warnings } = JSON.parse((await box.hookline(["explain", "--json", `rm ${DB}/a.ts`])).stdout);
  expect(warnings.join()).toContain("readonly");
});

test("a folder that holds a policy is not deleted or moved unasked", async () => {
  const box = await monorepo("", deny("a"));
  const expected = { [`rm -r ${DB}`]: "ask", "mv packages old": "ask", "rm -r web": "pass" };
  expect(await decisions(box, expected)).toEqual(expected);
});

test("a package's policy that is deleted holds until that is trusted", async () => {
  const box = await monorepo("", `[guard]\nread_only = ["a.ts"]`);
  box.git("rm", "-q", `${DB}/hookline.toml`);
  commit(box);
  const { decision, toUser } = await announce(box, `touch ${DB}/a.ts`);
  expect([decision, toUser]).toEqual(["deny", expect.stringContaining(`${DB}/hookline.toml is gone`)]);
  await trust(box);
  const after = await announce(box, `touch ${DB}/a.ts`);
  expect([after.decision, after.toUser]).toEqual([undefined, ""]);
});

test("the root's log and replay take in the conversations that started in a package", async () => {
  const box = await monorepo("", "");
  const log = async (cwd: string, ...flags: string[]) => (await box.hookline(["log", ...flags], { cwd })).stdout;
  await announce(box, "pnpm lint");
  expect(await log(DB)).toContain(`started above this folder are logged in ${box.project}`);
  await announce(box, "pnpm seed", DB);
  box.write({ "draft.toml": deny("pnpm seed") });
  expect(await log(".")).toMatch(/pnpm lint.*pnpm seed/s);
  const id = JSON.parse(await log(".", "--json")).entries.at(-1).id;
  expect((await box.hookline(["test", "--from-log", id])).stdout).toContain("pnpm seed");
  expect(await log(".", "--replay", "draft.toml")).toContain("1 of 2 logged calls");
});
