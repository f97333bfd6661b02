import { isOneOf, Options } from "../options.js";
import { childOf } from "../paths.js";
import { subcommandOf } from "../subcommands.js";
import { UNKNOWN } from "../unknown.js";
import type { Programs } from "../walk/invocation.js";
import { otherProgram } from "./other.js";
import { startTests } from "./runners.js";
import { runPackage, type Wrapper } from "./unwrap.js";

const NPX: Wrapper = { valued: "-p --package -w --workspace --prefix --registry --cache", script: "-c --call" };
const NPM_RUNS_SCRIPTS =
  "run run-script rum urn t tst test start stop restart install i ci version pack publish exec x";
const NPM_WORKSPACES = "-w --workspace --workspaces -ws --ws";
/** Deep enough that a path which climbs to the root stays inside it. */
const SOME_WORKSPACE = [UNKNOWN, UNKNOWN, UNKNOWN].join("/");

/** pnpm, Yarn and Bun also run a package's program by its bare name. These are the ones that matter. */
export const BARE_PROGRAMS =
  "rimraf prisma prettier eslint biome cdk sls serverless wrangler supabase hookline knex sequelize typeorm drizzle-kit " +
  "vercel firebase tsx turbo vitest jest changeset lerna nx";

export const packageManagerPrograms: Programs = {
  "npx bunx pnpx": (call) =>
    call.name === "npx" && call.options(NPX.valued, true).has(NPM_WORKSPACES)
      ? call.start(["npm", "exec", ...withSeparator(call.args)])
      : runPackage(call, call.args, NPX),
  "npm pnpm yarn bun": (call) => {
    const { name, args, leading } = subcommandOf(call.name, call.args);
    if (call.name !== "npm" || isOneOf(name, NPM_RUNS_SCRIPTS)) call.startTasks("packages");
    if (call.name === "bun" && name === "test") startTests(call, args);
    call.enter(leading.value("-C --dir --cwd --prefix"));
    if (name === "init") call.write("package.json");
    if (isOneOf(name, "install i ci add"))
      call.write(`${new Options(args, "--prefix").value("--prefix") ?? "."}/node_modules`, {
        recursive: true,
        manner: "some",
      });
    if (call.name === "bun" && leading.has("-e --eval -p --print")) return call.script("javascript", name, args);
    const isBare = call.name !== "npm" && isOneOf(name, BARE_PROGRAMS);
    if (!isBare && !isOneOf(name, "exec x dlx")) return otherProgram(call);
    // Only the manifests can name a workspace's folder, and only a closer look reads them.
    const isInWorkspaces =
      call.name === "npm" ? call.options(NPX.valued).has(NPM_WORKSPACES) : leading.has("-F --filter -r --recursive");
    if (isInWorkspaces && name !== "dlx") call.cwd = childOf(call.cwd, SOME_WORKSPACE);
    return isBare ? call.start([name, ...args]) : runPackage(call, args, NPX);
  },
};

/** npx takes what follows the program's name for the program's, and npm only what follows `--`. */
function withSeparator(args: readonly string[]): string[] {
  const { operands } = new Options(args, NPX.valued, true);
  return [...args.slice(0, args.length - operands.length).filter((arg) => arg !== "--"), "--", ...operands];
}
