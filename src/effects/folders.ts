import path from "node:path";
import type { Action } from "./action.js";
import { chdirAction, HOLE } from "./partial-text.js";

const MAX_PATH = 1024;
const isRooted = (path: string) => /^(?:[/\\~]|[a-z]:)/i.test(path);

/** Turns a stack of folders into plain changes of folder, without knowing where the script started. */
export class Folders {
  private current = ".";
  private readonly stack: string[] = [];

  enter(folder = HOLE): Action {
    const next = isRooted(folder) ? folder : path.posix.join(this.current, folder.replaceAll("\\", "/"));
    this.current = next.length > MAX_PATH ? HOLE : next;
    return chdirAction(folder);
  }

  push(folder = HOLE): Action {
    this.stack.push(this.current);
    return this.enter(folder);
  }

  pop(): Action {
    const [from, to] = [this.current, this.stack.pop() ?? this.current];
    this.current = to;
    if (isRooted(to)) return chdirAction(to);
    const lost = isRooted(from) || from.includes(HOLE) || from.startsWith("..") || to.startsWith("..");
    return chdirAction(lost ? undefined : path.posix.relative(`/${from}`, `/${to}`) || ".");
  }
}
