// A database's client, a table or an archive is known by its methods, whatever library made it.
import { fileAction, HOLE, spawnAction, sqlAction } from "../partial-text.js";
import { looksLikeSql } from "../sql/index.js";
import { ARCHIVE, type Call, type Handler, operands, subject, touchPaths } from "./calls.js";
import { djangoIsInMemory } from "./libraries/django.js";
import { fieldsOf, INERT, isTrue, library, optionalText, tagged, type Value } from "./value.js";

/** `path` is the call's dotted name, and `name` the last part of it. */
type Method = (call: Call, name: string, path: string) => Value;

/** Stands for a query that picks every row or object. */
const EVERYTHING = "(everything)";

const queries: Method = (call, name, path) => {
  const text = optionalText(call.arg(0, "text", "sql", "query"));
  if (text && looksLikeSql(text.replaceAll(HOLE, "unknown_"))) return call.emit(sqlAction(text));
  const picksModel = name === "query" && tagged(call.args[0]) && (path === name || path.endsWith("session.query"));
  return picksModel ? library(EVERYTHING) : undefined;
};

const destroysIf =
  (isTotal: (call: Call, name: string, path: string) => boolean): Method =>
  (call, name, path) =>
    !call.args.includes(INERT) && call.option("bind") !== INERT && isTotal(call, name, path)
      ? call.emit({ kind: "destroy", verb: name })
      : undefined;

function hasNoFilter({ args, option }: Call): boolean {
  const filter = tagged(args[0]);
  return (
    (args.length === 0 || (filter?.kind === "record" && filter.fields.size === 0)) && option("filter") === undefined
  );
}

/** A data frame's `drop` names what goes. */
const dropsWhole = ({ args, option }: Call) =>
  args.length === 0 && ["columns", "index", "labels"].every((key) => !option(key));

const tearsDown: Method = (call, name) => {
  const action = name.replace(/Command$/, "").replace(/_|(?<=[a-z])(?=[A-Z])/g, "-");
  return call.emit(spawnAction(["aws", HOLE, action.toLowerCase()]));
};

/** For a call whose first argument is a known text. */
const withFile =
  (act: (call: Call, file: string) => Value): Handler =>
  (call) => {
    const file = optionalText(subject(call));
    return file === undefined ? undefined : act(call, file);
  };

const inPython =
  (handler: Handler): Handler =>
  (call) =>
    call.machine.world.language === "python" ? handler(call) : undefined;

const reads = (recursive: boolean) =>
  inPython(withFile((call, file) => call.emit(fileAction("read", file, recursive))));
const saves = withFile((call, file) => call.emit(fileAction("write", file)));

const METHODS: readonly (readonly [names: RegExp, method: Method])[] = [
  [
    /^(?:exec(?:ute(?:script|many|_batch|_sql)?|_driver_sql|_params)?|query|run|prepare|raw|do|sql|unsafe|fetch|\$(?:execute|query)Raw(?:Unsafe)?)$/,
    queries,
  ],
  [/^flush_?(?:all|db)$/i, (call, name) => call.emit(spawnAction(["redis-cli", name.replace("_", "")]))],
  [/^drop_?database$/i, (call) => call.emit(spawnAction(["mongosh", "--eval", "db.dropDatabase()"]))],
  [/^drop_?collection$/i, (call) => call.emit(spawnAction(["mongosh", "--eval", "db.collection.drop()"]))],
  [
    /^(?:drop_?(?:all|table|tables|schema|keyspace)(?:IfExists)?|delete_collection|truncate_tables)$/i,
    destroysIf(() => true),
  ],
  [
    /^(?:(?:refresh|clear)Database|recreate_collection|deleteCollection|delete_?Index|clear_?Objects|delete_?All_?Documents)$/i,
    destroysIf(() => true),
  ],
  // Sequelize's and TypeORM's ways to drop every table and make it anew.
  [/^sync$/, destroysIf(({ args, option }) => args.length === 1 && isTrue(option("force")))],
  [/^synchronize$/, destroysIf(({ args }) => args[0] === "true")],
  [/^truncate$/, destroysIf(({ option }) => isTrue(option("cascade")) || isTrue(option("restartIdentity")))],
  [
    /^destroy$/,
    destroysIf(({ option }) => isTrue(option("truncate")) || fieldsOf(option("where"), "keys")?.length === 0),
  ],
  [/^downgrade$/, destroysIf(({ args }, _name, path) => path.includes("alembic") && args[1] === "base")],
  [/^rollback$/, destroysIf(({ args }, _name, path) => path.endsWith("migrate.rollback") && args[1] === "true")],
  [/^drop$/, destroysIf(dropsWhole)],
  [/^delete_?many$/i, destroysIf(hasNoFilter)],
  [
    /^(?:delete|destroy)_all$/,
    destroysIf((call, name, path) => call.machine.world.language === "ruby" && path !== name),
  ],
  [/^delete$/, destroysIf((_call, _name, path) => path === `${EVERYTHING}.delete` || path.endsWith("indices.delete"))],
  [
    /^(?:delete_(?:bucket|stack|table|cluster|db_(?:instance|cluster|snapshot)|volume|snapshot|function|hosted_zone|secret|dataset|namespace)|terminate_instances)$/,
    tearsDown,
  ],
  [/^(?:Delete(?:Bucket|Stack|Table|Cluster|DBInstance|DBCluster)|TerminateInstances)Command$/, tearsDown],
  [
    /^(?:to_(?:csv|json|excel|parquet|pickle|markdown|html|feather|hdf)|save(?:fig|txt|z|_pretrained)?|extractall|imwrite|write_(?:csv|parquet|html|image)|(?:Rotating)?FileHandler)$/,
    inPython(saves),
  ],
  [/^toFile$/, saves],
  [/^download_file$/, inPython(withFile((call) => touchPaths(call, "write", call.args.at(-1))))],
  [/^(?:read|upload_file|upload_from_filename)$/, reads(false)],
];
/** What a call of something unknown does, going by its dotted name. */
export function clientCall(path: string): Handler | undefined {
  const name = path.slice(path.lastIndexOf(".") + 1);
  if (path === "all" || path.endsWith(".objects.all"))
    return (call) => (djangoIsInMemory(call) ? INERT : library(EVERYTHING));
  if (path.startsWith("git.Repo.git.")) return (call) => (call.args.length > 0 ? runsGit(call, name) : undefined);
  if (path === `${ARCHIVE}.add` || path === `${ARCHIVE}.write`) return reads(true);
  const method = METHODS.find(([names]) => names.test(name))?.[1];
  return method && ((call) => method(call, name, path));
}

/** GitPython's `repo.git.reset("--hard")`. */
function runsGit(call: Call, name: string): undefined {
  return call.emit(spawnAction(["git", name.replaceAll("_", "-"), ...operands(call).map(optionalText)]));
}
