// What Hermes leaves out of a payload, and has to be remembered from earlier ones.
import fs from "node:fs";
import path from "node:path";
import { textsIn } from "../../dialects/tools/fields.js";
import { attempt } from "../../model/errors.js";
import type { Event } from "../../model/event.js";
import { asString, type JsonObject, objectOr } from "../../model/json.js";
import type { Roots } from "../../model/roots.js";
import { collect, post } from "../../system/store/mailbox.js";
import { writePrivate } from "../../system/store/private.js";
import { readText, statOf } from "../../system/store/read.js";
import { sessionFolder } from "../../system/store/session.js";
import { listOf } from "../common/handlers.js";
import { resultIn } from "./tools.js";

/** `owner` is the session behind a task or a goal, and `parent` the one that started a subagent. */
type Note = "folder" | "owner" | "parent";

/** One payload's place among Hermes's sessions. `origin` is the folder in which their tools start. */
export class Conversation {
  /** The session that the payload comes from, which may be a subagent's. */
  readonly #own: string;
  readonly #extra: JsonObject;

  constructor(
    private readonly payload: JsonObject,
    private readonly origin: string,
    private readonly roots: Roots,
  ) {
    this.#extra = objectOr(payload.extra);
    const [task = "", turn = ""] = [this.#extra.task_id, this.#extra.turn_id].map(asString);
    // A request for approval names no session, and neither does a call that `execute_code` makes.
    this.#own = asString(payload.session_id) || this.#read(task, "owner") || turn.split(":")[0] || task;
  }

  /** A subagent's events count for the conversation that started it, as they do in other agents. */
  get id(): string {
    return this.#read(this.#own, "parent") ?? this.#own;
  }

  get subagent(): Event["subagent"] {
    const { child_session_id: child, child_role: role, platform } = this.#extra;
    if (this.payload.hook_event_name === "subagent_stop")
      return { id: asString(child) ?? "", type: asString(role) ?? "" };
    return platform === "subagent" || this.id !== this.#own ? { id: this.#own, type: "" } : undefined;
  }

  /** A `cd` lasts, for the file tools too, but the payload's folder never changes. */
  get folder(): string {
    return this.#read(this.#own, "folder") ?? this.origin;
  }

  learnFrom(event: Event): void {
    const extra = this.#extra;
    if (event.type === "PreToolUse") this.#beforeCall(event.call.name, event.call.input);
    if (event.type === "PostToolUse") this.#afterCall(event.call.name, event.call.input, resultIn(event.response));
    if (event.name === "pre_llm_call" && extra.platform === "subagent") this.#adopt();
    if (event.type === "SubagentStop") this.#inheritMail(event.subagent?.id ?? "");
    // A conversation that is resumed starts in the folder of the new process.
    if (event.type === "SessionEnd") fs.rmSync(this.#fileOf(this.#own, "folder"), { force: true });
  }

  #beforeCall(tool: string, input: JsonObject): void {
    const task = asString(this.#extra.task_id);
    if (tool === "execute_code" && task) this.#write(task, "owner", this.#own);
    if (tool !== "delegate_task") return;
    const goals = [input, ...listOf(input.tasks)].flatMap((each) => textsIn(objectOr(each).goal));
    for (const goal of goals) this.#write(this.#keyOf(goal), "owner", this.#own);
  }

  #afterCall(tool: string, { workdir, path: named }: JsonObject, { cwd, resolved_path: real }: JsonObject): void {
    // A `workdir` holds for its own call only.
    const folder = tool === "terminal" && !workdir ? asString(cwd) : folderBehind(asString(named), asString(real));
    // In a container or on another machine, the folder is not one of ours.
    if (folder && folder !== this.folder && statOf(folder)?.isDirectory()) this.#write(this.#own, "folder", folder);
  }

  /** A subagent's first prompt is the goal that it was given. */
  #adopt(): void {
    const { parent_session_id: named, user_message: goal } = this.#extra;
    const parent = asString(named) || this.#read(this.#keyOf(String(goal)), "owner");
    if (!parent) return;
    this.#write(this.#own, "parent", this.#read(parent, "parent") ?? parent);
    this.#write(this.#own, "folder", this.#read(parent, "folder") ?? this.origin);
  }

  /** For a subagent whose parent was not known until now. */
  #inheritMail(child: string): void {
    for (const box of ["context", "notices"] as const)
      for (const text of collect(this.#folderOf(child), box)) post(this.#folderOf(this.id), box, text);
  }

  #keyOf(goal: string): string {
    return `${this.origin} ${goal.trim()}`;
  }

  #folderOf(sessionId: string): string {
    return sessionFolder(this.roots, { agent: "hermes", sessionId });
  }

  #fileOf(key: string, note: Note): string {
    return path.join(this.#folderOf(key), `hermes-${note}`);
  }

  #read(key: string, note: Note): string | undefined {
    return attempt(() => readText(this.#fileOf(key, note))) || undefined;
  }

  #write(key: string, note: Note, text: string): void {
    writePrivate(this.#fileOf(key, note), text, "w");
  }
}

/** The folder from which an edit's relative path led to the file. It mends a `cd` that was missed. */
function folderBehind(named?: string, real?: string): string | undefined {
  const ending = named && !path.isAbsolute(named) && path.sep + path.normalize(named);
  return ending && real?.endsWith(ending) ? real.slice(0, -ending.length) : undefined;
}
