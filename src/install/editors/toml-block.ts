import type { TomlBlockPlan } from "../../agents/plan.js";
import { isObject } from "../../model/json.js";
import { parseToml, setToml } from "../text/toml.js";
import { valueAt } from "../text/values.js";
import type { Editor } from "./editor.js";

// There is no closing marker: Codex adds its own tables above a file's last comment, where they would count as ours.
const MARKER = "# Added by Hookline. `hookline uninstall` removes this table.";

export const tomlBlockEditor: Editor<TomlBlockPlan> = {
  edit(text, { at, value }) {
    if (!value) return setToml(text, at, undefined, MARKER);
    const current = valueAt(parseToml(text), at);
    const keys = new Set([...Object.keys(value), ...Object.keys(isObject(current) ? current : {})]);
    return [...keys].reduce((edited, key) => setToml(edited, [...at, key], value[key], MARKER), text);
  },
  emptied: (plan) => ({ ...plan, value: undefined }),
  oursIn: (text, { at }) => JSON.stringify(valueAt(parseToml(text), at)) ?? "",
};
