import type { Stopped } from "../model/verdict.js";
import type { LogEntry } from "./entry.js";

/** How a person can let an entry's call through. Entries from release 0.1, which name no policy, say so only in words. */
export function stoppedIn({ stopped, policy, reason = "" }: LogEntry): Stopped | undefined {
  if (policy) return stopped;
  const id = /`hookline allow ([0-9a-f]{8})` in their own terminal[^`\n]*$/.exec(reason)?.[1];
  return id ? { id, ruled: reason.includes("This needs the user's approval.") ? "ask" : "deny" } : undefined;
}
