import type { Command } from "commander";
import type { Remembered } from "../../features/memory/remember.js";
import { codeOf, messageOf, UserError } from "../../model/errors.js";
import type { WorkingSite } from "../../model/roots.js";
import { type CommonOptions, command, siteOf } from "../command.js";
import { print, printJson, shortPath, visible, warn } from "../output.js";
import { onScreen } from "../wrap.js";

/** The note is stored by then, so a slow model is not waited for. The end of the next turn asks it again. */
const MODEL_TIMEOUT_MS = 15_000;

interface RememberOptions extends CommonOptions {
  readonly pin?: boolean;
}

export function rememberCommand(): Command {
  return command(
    "remember",
    "Store a note in the project's memory, for every agent and worktree",
    "hookline remember 'The staging database is reset every Monday.'",
    "hookline remember --pin 'Use pnpm, never npm.'",
    "hookline remember -- '--force is never needed here.'",
  )
    .argument("<text...>", "the note, or - to read it from standard input")
    .option("--pin", "give the note to every conversation, at its start and after compaction")
    .option("--json", "print the stored note as JSON")
    .action(async (words: string[], options: RememberOptions) => {
      const { remember, noteText } = await import("../../features/memory/remember.js");
      const { inOwnMemory, REFUSALS } = await import("../../features/memory/owner.js");
      const { maskerAt } = await import("../masking.js");
      const site = siteOf(options);
      const isPiped = words.join(" ") === "-";
      const typed = isPiped ? await (await import("node:stream/consumers")).text(process.stdin) : words.join(" ");
      const note = maskerAt(site).mask(typed);
      let stored: Remembered;
      try {
        stored = await inOwnMemory(site, async (news) => {
          warn(news);
          return remember(site, note, { pin: options.pin });
        });
      } catch (error) {
        if (!REFUSALS.includes(codeOf(error) ?? "")) throw error;
        return handOver(site, noteText(note), options, error);
      }
      if (options.json) printJson({ stored: true, ...stored });
      else describe(stored, site, note !== typed);
      await followUp(site, stored, options);
    });
}

function describe({ added, file, text, replaced }: Remembered, site: WorkingSite, wasMasked: boolean): void {
  print(`${added ? "Stored" : "Already stored"} in ${visible(shortPath(file, site))}`);
  if (wasMasked) print(`A credential was masked: ${visible(text)}`);
  for (const old of replaced) print(`It takes back this note, which is now in replaced.md: ${visible(old)}`);
}

async function handOver(site: WorkingSite, text: string, options: RememberOptions, refusal: unknown): Promise<void> {
  const { handoverLine } = await import("../../features/memory/handover.js");
  const line = handoverLine(site, text, options.pin === true, Date.now());
  if (!line) {
    throw new UserError(
      `the note was not stored: ${messageOf(refusal)}. Inside an agent's sandbox, Hookline's hook stores it: that needs [memory] in a trusted hookline.toml, and \`hookline install\`.`,
    );
  }
  if (options.json) printJson({ stored: false, handedOver: true, text });
  // On standard error, which a pipe or `> /dev/null` leaves in the agent's sight.
  process.stderr.write(
    `This shell may not write to the memory, so the note goes to Hookline's hook, which confirms once it is stored.\n${line}\n`,
  );
}

async function followUp(site: WorkingSite, { pinned }: Remembered, { json }: RememberOptions): Promise<void> {
  const { loadPolicy, policyAsWritten } = await import("../../features/policy.js");
  const { isMemoryOn, memoryModel } = await import("../../features/memory/section.js");
  const policy = loadPolicy(site.project, site.roots);
  if (pinned) warn((await import("../../features/memory/pinned.js")).pinnedProblems(site, Date.now()));
  if (memoryModel(policy)) {
    const { addSearchWords } = await import("../../features/memory/search/expand.js");
    warn(await addSearchWords({ ...site, policy }, MODEL_TIMEOUT_MS));
  }
  if (isMemoryOn(policy) || json) return;
  const cure = isMemoryOn(policyAsWritten(site.project, site.roots))
    ? "It awaits `hookline trust`."
    : "Add [memory] to hookline.toml and run `hookline trust`.";
  print(onScreen(`Memory is off, so no agent is given this note. ${cure}`));
}
