// A prompt with many notes, as a whole process and inside a new conversation each time.
import fs from "node:fs";
import path from "node:path";
import { BIN, interleave, report, scratch } from "../measure.mjs";
import { fillerNotes } from "../notes.mjs";

const NOTE = "The payment webhook retries three times with exponential backoff.";

export default async function memory() {
  const { node } = scratch();
  const times = await interleave(
    { node: () => node(["-e", "0"]), few: promptWith(5000), many: promptWith(50_000) },
    { rounds: 15 },
  );
  report("a prompt with 5,000 notes, against node -e 0", times.few / times.node, { limit: 6 });
  report("a prompt with 50,000 notes, against 5,000", times.many / times.few, { limit: 10 });
}

function promptWith(count) {
  const { project, home, node } = scratch();
  fs.mkdirSync(path.join(home, ".config/hookline"), { recursive: true });
  fs.writeFileSync(path.join(home, ".config/hookline/hookline.toml"), "[memory]\n");
  const { file } = JSON.parse(node([BIN, "remember", "--json", NOTE]));
  const entries = fillerNotes(count - 1).map((text) => `\n- ${text} <!-- 2026-01-01T00:00:00.000Z -->\n`);
  fs.appendFileSync(file, entries.join(""));

  let conversation = 0;
  return () => {
    const payload = {
      hook_event_name: "UserPromptSubmit",
      session_id: `conversation-${conversation++}`,
      cwd: project,
      prompt: "Why was the payment webhook retried? Check the error queue.",
    };
    const reply = node([BIN, "hook", "--agent", "claude-code"], JSON.stringify(payload));
    if (!reply.includes(NOTE)) throw new Error(`the note was not recalled: ${reply}`);
  };
}
