// A prompt with many notes, as a whole process and inside a new conversation each time; and what memory adds to a call.
import fs from "node:fs";
import path from "node:path";
import { BIN, interleave, report, scratch } from "../measure.mjs";
import { fillerNotes } from "../notes.mjs";

const NOTE = "The payment webhook retries three times with exponential backoff. 支付回调会重试三次。";
// Each prompt also shares words with most of the other notes, which is the slowest case.
const ENGLISH = "Why was the payment webhook retried? Check the error queue.";
const CHINESE = "为什么支付回调重试了？检查一下队列长度。";
const CALL = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "git status | head" } };

export default async function memory() {
  const { node } = scratch();
  const [off, few, many] = [projectWith(1, ""), projectWith(5000), projectWith(50_000)];
  const bare = () => node(["-e", "0"]);
  const prompts = await interleave(
    { bare, few: () => few.ask(ENGLISH), chinese: () => few.ask(CHINESE), many: () => many.ask(ENGLISH) },
    { rounds: 15 },
  );
  report("a prompt with 5,000 notes, against node -e 0", prompts.few / prompts.bare, { limit: 6 });
  report("the same in Chinese", prompts.chinese / prompts.bare, { limit: 6 });
  report("a prompt with 50,000 notes, against 5,000", prompts.many / prompts.few, { limit: 10 });

  const calls = await interleave({ off: () => off.send(CALL), on: () => many.send(CALL) });
  report("a guarded call with 50,000 notes, against memory off", calls.on / calls.off, { limit: 1.1 });
}

function projectWith(count, policy = "[memory]\n") {
  const { project, home, node } = scratch();
  fs.mkdirSync(path.join(home, ".config/hookline"), { recursive: true });
  fs.writeFileSync(path.join(home, ".config/hookline/hookline.toml"), policy);
  const { file } = JSON.parse(node([BIN, "remember", "--json", NOTE]));
  const entries = fillerNotes(count - 1).map((text) => `\n- ${text} <!-- 2026-01-01T00:00:00.000Z -->\n`);
  fs.appendFileSync(file, entries.join(""));

  const send = (payload) =>
    node([BIN, "hook", "--agent", "claude-code"], JSON.stringify({ session_id: "calls", cwd: project, ...payload }));
  let conversation = 0;
  function ask(prompt) {
    const reply = send({ hook_event_name: "UserPromptSubmit", session_id: `prompt-${conversation++}`, prompt });
    if (!reply.includes("exponential backoff")) throw new Error(`the note was not recalled: ${reply}`);
  }
  return { send, ask };
}
