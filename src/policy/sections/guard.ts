import * as v from "valibot";
import { optional, pathPattern, required, text } from "../fields.js";

const rule = () =>
  v.strictObject({
    match: optional(text(), "A command, as in `git push`."),
    tool: optional(text(), "A tool's name; `*` stands for any text."),
    decision: required(v.picklist(["deny", "ask", "allow"]), "`allow` also answers the agent's permission prompt."),
    reason: optional(text(), "What the model is told."),
  });

export const guardSection = () =>
  v.strictObject({
    read_only: optional(v.array(pathPattern()), "Paths that may be read, but not created, changed, moved or deleted."),
    secret: optional(v.array(pathPattern()), "Paths that are neither read nor written, besides the default ones."),
    disable: optional(v.array(text()), "Built-in rules to switch off, by id."),
    rule: optional(v.array(rule()), "Your own rules."),
  });

export type GuardSection = v.InferOutput<ReturnType<typeof guardSection>>;

/** The part of a section that can only refuse more, and so applies before the policy is trusted. */
export function tighteningOf(section: GuardSection): GuardSection {
  return {
    read_only: section.read_only,
    secret: section.secret,
    rule: section.rule?.filter(({ decision }) => decision !== "allow"),
  };
}
