import type { ToolCall } from "../../model/tool-call.js";

const HEADER = /^([ \t]*)\*\*\*[ \t]*(Add|Update|Delete|Move)[ \t]+(File|to):(.*)/gm;

/**
 * Spells a patch's headers as Codex does, which is how they are judged. Other agents take any spaces in a header and
 * their own forms of path, which `locate` makes plain. Hermes also has `*** Move File: a -> b`.
 */
export function withPlainPatch(call: ToolCall, locate = (file: string) => file): ToolCall {
  if (call.kind !== "patch") return call;
  const patch = call.patch.replace(HEADER, (line, indent: string, verb: string, noun: string, rest: string) => {
    const header = (name: string, file: string) => `${indent}*** ${name}: ${locate(file.trim())}`;
    if (verb !== "Move" || noun !== "File") return header(`${verb} ${noun}`, rest);
    const arrow = rest.indexOf("->");
    if (arrow < 0) return line;
    return `${header("Update File", rest.slice(0, arrow))}\n${header("Move to", rest.slice(arrow + 2))}`;
  });
  return { ...call, patch };
}
