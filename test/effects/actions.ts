export const setting = {
  variable: (name) => ({ HOME: "/home/user", TEMP: "/tmp" })[name],
  args: ["first", "second"],
};

const show = (value) => value ?? "?";

/** One short line for an action, so that a table of examples stays readable. */
function line(action) {
  const marks = `${action.recursive ? " -r" : ""}${action.glob ? " -g" : ""}`;
  const extras = `${action.cwd ? ` @${action.cwd}` : ""}${action.stdin ? ` < ${action.stdin}` : ""}`;
  if (action.kind === "file") return `${action.access}${marks} ${show(action.path)}`;
  if (action.kind === "chdir") return `chdir ${show(action.path)}`;
  if (action.kind === "spawn") return `spawn ${action.argv.map(show).join(" ")}${extras}`;
  if (action.kind === "script") return `${action.language} ${action.source.trim()}${extras}`;
  if (action.kind === "sql") return `sql ${action.text}`;
  if (action.kind === "unparsed") return "unparsed";
  return `${action.kind}${marks} ${show(action.from)} ${show(action.to)}`;
}

export const summary = (actions) => actions.map(line).join("; ");
