import type { Action } from "../action.js";
import { slashed } from "../cmd/words.js";
import { baseName, fileAction, HOLE, parentOf, scriptAction, transferAction } from "../partial-text.js";
import { UNKNOWN, type Value } from "./value.js";

type Emit = (action: Action) => void;

const isTrue = (text: string | undefined) => /^(?:true|1)$/i.test(text ?? "");

function staticAction(member: string, [first, second, third]: readonly string[]): Action | undefined {
  if (/^io\.(?:file|directory)::delete$/.test(member)) return fileAction("delete", first, isTrue(second));
  if (/^io\.(?:file|directory)::move$/.test(member)) return transferAction("move", first, second, true);
  if (member === "io.file::copy") return transferAction("copy", first, second);
  if (/^io\.(?:file::(?:read|openread|opentext)|streamreader::new)/.test(member)) return fileAction("read", first);
  if (member.endsWith("zipfile::extracttodirectory") || member.endsWith("zipfile::createfromdirectory"))
    return fileAction("write", second);
  if (member === "io.file::open" || member === "io.filestream::new")
    return fileAction(/^read$/i.test(third ?? "") ? "read" : "write", first);
  if (/^io\.(?:file::(?:write|append|create|openwrite|set)|directory::create|streamwriter::new)/.test(member))
    return fileAction("write", first);
  if (/filesystem::delete(?:file|directory)$/.test(member))
    return fileAction("delete", first, member.endsWith("directory"));
  return member === "scriptblock::create" && first ? scriptAction("powershell", first) : undefined;
}

/** `[Type]::Member(…)`, with both names in lower case. */
export function callStatic(
  type: string,
  name: string,
  args: readonly string[],
  emit: Emit,
  variable: (name: string) => Value,
): Value {
  const member = `${type.replace(/^system\./, "")}::${name}`;
  const action = staticAction(member, args);
  if (action) emit(action);
  const [first = HOLE] = args;
  if (member === "io.path::combine") return [args.join("/")];
  if (/^io\.(?:path::getfullpath|(?:file|directory)info::new)$/.test(member)) return [first];
  if (type.endsWith("io.fileaccess") || type.endsWith("+specialfolder")) return [name];
  if (member === "io.path::gettemppath") return variable("env:TEMP");
  if (member === "environment::getenvironmentvariable") return variable(`env:${first}`);
  if (member !== "environment::getfolderpath" || first === HOLE) return UNKNOWN;
  const folder = first.toLowerCase().replace(/^my/, "");
  if (/^(?:userprofile|(?:local)?applicationdata)$/.test(folder))
    return variable(`env:${folder.replace("lication", "")}`);
  return [`~/${folder.replace(/^./, (initial) => initial.toUpperCase())}`];
}

/** A property or method of a text, or of the file that it names. */
export function callOnText(text: string, name: string, args: readonly string[], emit: Emit): string {
  if (/^(?:fullname|path|pspath|providerpath|tostring|trim|trimend)$/.test(name)) return text;
  if (name === "name") return baseName(slashed(text));
  if (/^(?:parent|directory|directoryname)$/.test(name)) return parentOf(slashed(text));
  if (name === "delete") emit(fileAction("delete", text, isTrue(args[0])));
  if (name === "opentext" || name === "openread") emit(fileAction("read", text));
  if (/^(?:create|createtext|appendtext|openwrite)$/.test(name) && args.length === 0) emit(fileAction("write", text));
  // A document's and a web client's methods, whose owner is not followed.
  if (name === "save" && args[0]) emit(fileAction("write", args[0]));
  if (name === "downloadfile" || name === "uploadfile")
    emit(fileAction(name === "uploadfile" ? "read" : "write", args.at(-1)));
  if (name === "moveto" || name === "copyto")
    emit(transferAction(name === "moveto" ? "move" : "copy", text, args[0], name === "moveto"));
  return HOLE;
}
