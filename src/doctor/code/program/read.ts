import fs from "node:fs";
import path from "node:path";
import { readAgentRecord } from "../../../dialects/config/files.js";
import type { Span } from "../../../documents/lines.js";
import { ancestorsOf } from "../../../system/store/project.js";
import { blanked, type Code, type Flaw, type Language, type Mark } from "../code.js";
import { scriptText } from "../script-text.js";
import { Trail } from "../trail.js";
import { parseJavaScript } from "./javascript.js";
import { parsePython } from "./python.js";
import type { Program } from "./syntax.js";
import { markIn } from "./values.js";
import { type Importer, ProgramWalker } from "./walker.js";

type ProgramLanguage = Exclude<Language, "shell">;

const PARSERS = { python: parsePython, javascript: parseJavaScript };
/** Past these, an import is taken for a library's. */
const MOST_MODULES = 20;
const MODULE_ENDINGS = ["", ".js", ".cjs", ".mjs", ".ts", ".mts", ".tsx", ".json", "/index.js", "/index.ts"];

export function readProgram(text: string, language: ProgramLanguage, script?: Mark["script"]): Code {
  const program = PARSERS[language](text);
  const trail = new Trail();
  const walker = new ProgramWalker(trail, { text, script }, importerFor(language));
  walker.run(program);

  const markOf = (span: Span) => markIn({ text, script }, span);
  const { syntaxError, moduleSyntax } = program;
  const system = script && language === "javascript" ? moduleSystemOf(script.file) : undefined;
  const flaws: [Flaw["kind"], Mark | false | undefined][] = [
    ["syntax", syntaxError && markOf(syntaxError)],
    ["require-in-module", system === "module" && walker.globals.get("require")],
    ["import-in-commonjs", system === "commonjs" && moduleSyntax && markOf(moduleSyntax)],
    ["only-defines", walker.definesRoutines && walker.calls === 0 && markOf({ start: 0, end: text.length })],
  ];
  for (const [kind, mark] of flaws) if (mark) trail.flaws.push({ kind, mark });
  return { text: withoutComments(text, program), script, language, ...trail.facts() };
}

function withoutComments(text: string, { comments }: Program): string {
  let from = 0;
  const pieces = comments.map(({ start, end }) => {
    const piece = text.slice(from, start) + blanked(text.slice(start, end));
    from = end;
    return piece;
  });
  return pieces.join("") + text.slice(from);
}

/** As Node decides it. Undefined where it goes by the file's syntax. */
function moduleSystemOf(file: string): unknown {
  const ending = path.extname(file);
  if (ending !== ".js") return { ".mjs": "module", ".cjs": "commonjs" }[ending];
  const manifests = ancestorsOf(path.dirname(file)).map((folder) => path.join(folder, "package.json"));
  const nearest = manifests.find((each) => fs.existsSync(each));
  return nearest && readAgentRecord(nearest).type;
}

function importerFor(language: ProgramLanguage): Importer {
  const known = new Map<string, ReturnType<Importer>>();
  return (name, { script }) => {
    if (!script || (language === "javascript" && !name.startsWith("."))) return undefined;
    const stem = path.join(path.dirname(script.file), language === "python" ? name.replaceAll(".", "/") : name);
    if (!known.has(stem) && [...known.values()].filter(Boolean).length < MOST_MODULES)
      known.set(stem, moduleAt(stem, language));
    return known.get(stem);
  };
}

function moduleAt(stem: string, language: ProgramLanguage): ReturnType<Importer> {
  const candidates =
    language === "python"
      ? [`${stem}.py`, `${stem}/__init__.py`]
      : [...MODULE_ENDINGS.map((ending) => stem + ending), stem.replace(/js$/, "ts")];
  for (const file of candidates) {
    const text = scriptText(file);
    if (text !== undefined) return { text, script: { file, text }, program: PARSERS[language](text) };
  }
  return language === "python" || candidates.some((file) => fs.existsSync(file)) ? undefined : "missing";
}
