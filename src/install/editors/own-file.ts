import type { OwnFilePlan } from "../../agents/plan.js";
import { UserError } from "../../model/errors.js";
import type { Editor } from "./editor.js";

export const ownFileEditor: Editor<OwnFilePlan> = {
  edit(text, plan) {
    if (text === "" || text.includes(plan.marker)) {
      // Git may have checked it out with CRLF.
      return text.replaceAll("\r\n", "\n") === plan.text ? text : (plan.text ?? "");
    }
    if (plan.text === undefined) return text;
    throw new UserError("Hookline needs this name, but did not write this file");
  },
  emptied: (plan) => ({ ...plan, text: undefined }),
  oursIn: (text, plan) => (text.includes(plan.marker) ? text : ""),
};
