import { isOneOf } from "../options.js";
import { childOf, joined, nameOf, REMOTE_HOME } from "../paths.js";
import { isExcluded } from "../patterns/wildcard.js";
import { sqlStatements } from "../sql/index.js";
import { DOWNLOADED, UNKNOWN } from "../unknown.js";
import type { Invocation, Programs } from "../walk/invocation.js";
import { linesOf } from "../walk/walk.js";
import { cloudCommand } from "./cloud.js";
import { transfer } from "./transfer.js";

const MOST_SUBCOMMAND_WORDS = 3;
const CURL_DATA = "-d -F -H --data --data-binary --data-ascii --data-urlencode --json --form --header";
const SENT = { recursive: true, manner: "copy" } as const;

/** Programs that fetch and send files. */
export const networkPrograms: Programs = {
  curl: (call) => {
    const written = "-D -c --dump-header --cookie-jar";
    const options = call.options(
      `${CURL_DATA} ${written} -o -T -K -X -u -A -e -b -m -w -x -E --output --output-dir --upload-file --config --data-raw`,
    );
    const attached = options
      .values(CURL_DATA)
      .flatMap((value) => /^(?:[\w[\].-]*=)?[@<]([^;]+)/.exec(value)?.[1] ?? []);
    call.read([...attached, ...options.values("-T --upload-file -K --config")], { manner: "copy" });
    noteBody(call, attached);
    call.read(options.operands.flatMap((url) => /^file:\/\/(.+)/.exec(url)?.[1] ?? []));
    call.write(options.values(written));
    // ClickHouse takes statements over HTTP, by its usual port.
    if (options.operands.some((url) => url.includes(":8123")))
      call.query(
        options.values(`${CURL_DATA} --data-raw`).flatMap((text) => sqlStatements(text)),
        options.operands,
      );
    call.enter(options.value("--output-dir"));
    return save(call, options.has("-O --remote-name") ? options.operands.map(nameOf) : options.values("-o --output"));
  },
  wget: (call) => {
    const options = call.options(
      "-O -P -o -i -T -t --output-document --directory-prefix --post-file --body-file --header",
    );
    call.read(options.values("--post-file --body-file -i"), { manner: "copy" });
    noteBody(call, options.values("--post-file --body-file"));
    if (options.has("--spider")) return undefined;
    const named = options.values("-O --output-document");
    const folder = options.value("-P --directory-prefix") ?? ".";
    return save(call, named.length > 0 ? named : options.operands.map((url) => childOf(folder, nameOf(url))));
  },
  "http https xh": (call) =>
    call.read(
      call.args.flatMap((arg) => /^\w*=?@(.+)/.exec(arg)?.[1] ?? []),
      { manner: "copy" },
    ),
  "terraform tofu": (call) => {
    const options = call.options("-chdir -out -var -var-file -target");
    call.enter(options.value("-chdir"));
    const [verb, plan] = options.operands;
    const saved = verb === "plan" ? options.value("-out --out") : undefined;
    call.write(saved);
    // A saved plan is applied with the flags that it was made with.
    if (saved && options.has("-destroy --destroy")) call.walk.setText(saved, call, () => "-destroy");
    if (verb === "apply" && plan && call.walk.textOf(plan, call)() === "-destroy") call.start([call.name, "destroy"]);
  },
  sftp: (call) => {
    const options = call.options("-b -i -P -o -F -J");
    const host = options.operands[0]?.split(":")[0] ?? "";
    for (const line of linesOf(call.open(options.value("-b") ?? "-")())) {
      const [verb, from = "", to = "."] = line.split(/\s+/).filter((word) => word && word[0] !== "-");
      if (verb === "put") copyBetween(call, [from, `${host}:${to}`]);
      if (verb === "get") copyBetween(call, [`${host}:${from}`, to]);
    }
  },
  socat: (call) =>
    call.read(
      call.args.flatMap((arg) => /^(?:file|open|gopen):([^,]+)/i.exec(arg)?.[1] ?? []),
      SENT,
    ),
  "vercel vc": (call) => {
    const { operands } = call.options("--environment --git-branch --token -t --scope");
    if (operands[0] === "env" && operands[1] === "pull") call.write(operands[2] ?? ".env.local");
  },
  scp: (call) => copyBetween(call, call.options("-i -P -o -F -J -l -c -S").operands),
  rsync: (call) => {
    const options = call.options(
      "-e -f -T --rsh --exclude --include --filter --exclude-from --files-from --chmod --chown --link-dest",
    );
    const [sources, target] = [options.operands.slice(0, -1), options.operands.at(-1)];
    if (options.has("-n --dry-run --list-only") || !target || sources.length === 0) return;
    const except = options.values("--exclude");
    if (call.args.some((arg) => /^--del(?:ete(?!-missing)|$)/.test(arg))) {
      for (const source of sources)
        mirror(call, source, /\/\.?$|^\.$/.test(source) ? target : childOf(target, nameOf(source)), except);
    }
    copyBetween(call, [...sources.map((source) => source.replace(/\/$/, "/.")), target], except);
    if (options.has("--remove-source-files"))
      call.remove(
        sources.filter((source) => !isRemote(source)),
        { recursive: true, manner: "move" },
      );
  },
  "aws gsutil gcloud rclone mc": (call) => {
    const { operands } = call.options("--profile --region --exclude --include --acl --endpoint-url --project --body");
    const verb = operands.findIndex((operand) => isOneOf(operand, "cp mv sync rsync copy scp"));
    if (verb >= 0 && verb < MOST_SUBCOMMAND_WORDS) copyBetween(call, operands.slice(verb + 1));
    const [source, target] = operands.slice(verb + 1);
    const mirrors = operands[verb] === "sync" && (call.name === "rclone" || call.args.includes("--delete"));
    if (mirrors && source && target && !isRemote(target) && !call.args.some((arg) => arg.startsWith("--dry")))
      mirror(call, source, target, []);
    call.read(
      call.args.flatMap((arg) => /(?:^|=)fileb?:\/\/(.+)/.exec(arg)?.[1] ?? []),
      { manner: "copy" },
    );
    call.read(call.options("--body").values("--body"), { manner: "copy" });
    return cloudCommand(call, operands);
  },
  gh: (call) => {
    const options = call.options(
      "-F -f -d -t -b -R -D --body-file --env-file --notes-file --input --desc --title --body --repo --dir",
    );
    const [noun, verb, ...rest] = options.operands;
    if ((noun === "gist" && verb === "create") || (noun === "release" && verb === "upload")) call.read(rest, SENT);
    const files = options.values(`--body-file --env-file --notes-file --input -F${noun === "secret" ? " -f" : ""}`);
    call.read(
      files.flatMap((value) => (value.includes("=") ? (value.split("=@")[1] ?? []) : value)),
      { manner: "copy" },
    );
    call.write(options.value("-D --dir"), { recursive: true, manner: "some" });
  },
};

/** Either end may be on another machine, written `host:path`. */
export function copyBetween(call: Invocation, operands: readonly string[], except?: readonly string[]): void {
  const [sources, target] = [operands.slice(0, -1), operands.at(-1)];
  const local = sources.filter((source) => !isRemote(source));
  if (target === undefined || isRemote(target)) call.read(local, { ...SENT, except });
  else transfer(call, "copy", local, target, { recursive: true, except });
  for (const source of sources.filter(isRemote)) {
    const { file, site } = remoteEnd(source);
    call.walk.touch("read", file, site, { ...SENT, run: call.run });
    if (target && !isRemote(target)) call.write(call.isFolder(target) ? childOf(target, nameOf(file)) : target);
  }
}

/** What `rsync --delete` removes: the entries of the target that the source lacks. */
function mirror(call: Invocation, source: string, target: string, except: readonly string[]): void {
  const { disk } = call.walk;
  if (call.host) return;
  const kept = new Set(isRemote(source) ? [] : disk.names(joined(call.cwd, source)));
  if (isRemote(target)) {
    // What the server has that the source lacks cannot be seen from here, so all of it is at stake.
    const { file, site } = remoteEnd(target);
    call.walk.touch("delete", file, site, { recursive: true, run: call.run });
    return;
  }
  const lost = disk
    .names(joined(call.cwd, target))
    .filter((name) => !kept.has(name) && (call.args.includes("--delete-excluded") || !isExcluded(name, except)));
  call.remove(
    lost.map((name) => childOf(target, name)),
    { recursive: true, sweep: "broad" },
  );
  if (kept.size === 0 && !call.isFolder(target) && !isRemote(source)) call.remove(target, { recursive: true });
}

function isRemote(operand: string): boolean {
  return /^[^/:]{2,}:|^[^/]+\/[^/:]+:\//.test(operand);
}

function remoteEnd(operand: string) {
  const [name = "", file = ""] = operand.split(/:(.*)/s);
  return { file: file.replace(/^~\/?/, "") || ".", site: { cwd: REMOTE_HOME, host: { name } } };
}

function noteBody(call: Invocation, files: readonly string[]): void {
  const texts = files.map((file) => {
    const stream = file === "-" ? call.stdin : call.walk.textOf(file, call);
    const stored = file === "-" ? stream.file : call.walk.localPath(file, call);
    return () => (stream() === UNKNOWN && stored && call.walk.disk.smallText(stored)) || stream();
  });
  if (texts.length > 0) call.run.sent = () => texts.map((text) => text()).join("\n");
}

function save(call: Invocation, files: readonly string[]) {
  call.write(files);
  for (const file of files) call.walk.setText(file, call, () => DOWNLOADED);
  return () => DOWNLOADED;
}
