import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { commandReference } from "../../scripts/docs/commands.mjs";
import { policyReference } from "../../scripts/docs/policy.mjs";
import { createProgram } from "../../src/cli/program.js";
import { CHECKOUT } from "../support/sandbox.js";

test("the policy reference is current", async () => {
  const schema = JSON.parse(fs.readFileSync(path.join(CHECKOUT, "dist/hookline.schema.json"), "utf8"));
  await expect(policyReference(schema)).toMatchFileSnapshot("../../docs/policy.md");
});

test("the command reference is current", async () => {
  await expect(commandReference(createProgram())).toMatchFileSnapshot("../../docs/commands.md");
});
