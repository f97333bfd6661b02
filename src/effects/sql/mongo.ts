import type { Statement } from "./statement.js";

const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`[^`]*`?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const CALL = /\.\s*(\w+)\s*\(\s*(\)|\{\s*\}|\{\s*"?(?:dropDatabase|drop)"?\s*:)?/g;
const WRITING =
  /^(?:insert|update|replace(?=One)|delete|remove|drop|create|rename|save|bulkWrite|findOneAnd|findAndModify)/;
const COLLECTION = /(?:\.([\w$]+)|"([\w.-]+)"[\])])\s*$/;

/** The method calls of a MongoDB shell script. */
export function mongoStatements(script: string): Statement[] {
  // A string that is a plain name is kept, as it may name a collection.
  const code = script.replace(STRING_OR_COMMENT, (text) => {
    if (text.startsWith("/")) return " ";
    return /^.[\w.-]+.$/.test(text) ? `"${text.slice(1, -1)}"` : '""';
  });
  return Array.from(code.matchAll(CALL), ({ 1: verb = "", 2: argument, index }): Statement => {
    const empties = /^(?:deleteMany|remove)$/.test(verb) && argument !== undefined;
    const commandsDrop = /^(?:run|admin)Command$/.test(verb) && argument?.includes("drop");
    if (commandsDrop || verb === "dropDatabase") return { effect: "destroy", verb, targets: [] };
    if (!empties && verb !== "drop") return { effect: WRITING.test(verb) ? "write" : "read", verb, targets: [] };
    const owner = COLLECTION.exec(code.slice(Math.max(0, index - 128), index));
    const name = owner?.[1] ?? owner?.[2];
    return { effect: "destroy", verb, targets: name ? [name] : [] };
  });
}
