import path from "node:path";
import type { Event, EventOf } from "../../model/event.js";
import { type JsonObject, mapTexts } from "../../model/json.js";
import { isFileEdit } from "../../model/tool-call.js";
import type { Verdict } from "../../model/verdict.js";
import { type Credential, credentialsInEnvironment } from "../../secrets/credentials.js";
import { Masker } from "../../secrets/masker.js";
import { assignmentsIn } from "../../secrets/settings.js";
import { untold } from "../../system/store/session.js";
import type { FeatureContext } from "../feature.js";
import { mayHaveChangedFiles } from "../history/feature.js";
import { secretTest } from "../secrets.js";
import { knownSecrets, refreshSecrets } from "./known-secrets.js";
import { noteVariables } from "./variables.js";

const RULE = "masking";
const MOST_NAMED = 8;
/** So many are looked at sooner than a call is analysed. */
const FEW_FOLDERS = 500;
const ADDS_FILE = /\*\*\* (?:Add File|Move to):/;
const LISTS_ENVIRONMENT = /(?:^|[\s;&|("'])(?:env|printenv|set|export(?: -p)?|declare -[px]+) {0,8}(?:$|[\n|;&)"'])/;

export async function run(event: Event, context: FeatureContext): Promise<Verdict> {
  if (await mayBringSecretFile(event, context)) refreshSecrets(context);
  if (event.type !== "PostToolUse") {
    noteVariables(context);
    return {};
  }
  if (context.capabilities.confirmsEdits && isFileEdit(event.call)) return {};
  if (await mayShowNewSecret(event, context)) refreshSecrets(context);
  return maskResult(event, context);
}

/** Another program can make a secret file at any time, and pass its values on, as into a log. */
async function mayShowNewSecret({ call }: EventOf<"PostToolUse">, context: FeatureContext): Promise<boolean> {
  const { unchecked } = knownSecrets(context);
  if (!unchecked) return false;
  if (unchecked.folders <= FEW_FOLDERS) return true;
  return !(await import("./old-text.js")).showsOnlyTextFrom(unchecked.since, call, context);
}

/** Before a prompt the user may have made one. A call may have made or named one. */
async function mayBringSecretFile(event: Event, context: FeatureContext): Promise<boolean> {
  if (event.type !== "PostToolUse") return true;
  const { call } = event;
  if (call.kind === "patch") return ADDS_FILE.test(call.patch);
  return "path" in call ? secretTest(context)(path.resolve(call.cwd, call.path)) : mayHaveChangedFiles(event, context);
}

function maskResult(event: EventOf<"PostToolUse">, context: FeatureContext): Verdict {
  const { masker, gaps } = knownSecrets(context);
  const warnings = gaps.map((gap) => `Hookline cannot mask the values in ${gap}.`);
  const notices = untold(warnings, event, context.session);
  const isListing = event.call.kind === "shell" && LISTS_ENVIRONMENT.test(event.call.command);

  const found = new Set<string>();
  const updatedResult = mapTexts(context.verdictSoFar.updatedResult ?? event.response, (text, key, holder) => {
    if (isEncoded(key, holder)) return text;
    const fitting = isListing
      ? new Masker([...masker.credentials, ...credentialsListedIn(text)], masker.shortPasswords)
      : masker;
    const masked = fitting.maskOutput(text);
    for (const name of masked.names) found.add(name);
    return masked.text;
  });
  if (found.size === 0) return { notices };

  const names = [...found].slice(0, MOST_NAMED).join(", ") + (found.size > MOST_NAMED ? " and more" : "");
  const { capabilities, verdictSoFar } = context;
  const isIgnored = verdictSoFar.halt !== undefined && capabilities.haltsAlone?.includes(event.type);
  if (!capabilities.replacesResult || isIgnored) {
    const leak = `Hookline could not mask ${names} in the result of ${event.call.name}: ${event.agent} does not let a hook change that result, so the model sees it. Consider replacing the credential.`;
    const caution = `That result holds a secret (${names}). Do not repeat it, or write it anywhere.`;
    return { rule: `${RULE}.missed`, context: [caution], notices: [...notices, leak] };
  }
  const note = `Hookline masked ${names} in that result. The real value is unchanged: use it by its name, and never write a placeholder to a file.`;
  return { rule: RULE, updatedResult, context: [note], notices };
}

/** A shell's profile, a container or another machine has variables that Hookline's own environment lacks. */
function credentialsListedIn(listing: string): Credential[] {
  const variables = assignmentsIn(listing.replaceAll("declare -x ", "")).filter(({ text }) =>
    /^(?:export )?[A-Z\d_]+=/.test(text),
  );
  return credentialsInEnvironment(Object.fromEntries(variables.map(({ name, value }) => [name, value])));
}

/** A picture or the like, which a placeholder would only damage. */
function isEncoded(key: string, holder: JsonObject): boolean {
  if (key === "data") return "mimeType" in holder || holder.type === "base64";
  return key === "base64" || (key === "stdout" && holder.isImage === true);
}
