import { fileAction, HOLE, spawnAction, sqlAction } from "../partial-text.js";
import { looksLikeSql } from "../sql/index.js";
import { type Call, operands, subject, touchPaths } from "./calls.js";
import { INERT, library, optionalText, tagged, type Value } from "./value.js";

const DRIVER_CALL =
  /^(?:exec(?:ute(?:script|many|_batch|_sql)?|_driver_sql|_params)?|query|run|prepare|raw|do|sql|unsafe|fetch|\$(?:execute|query)Raw(?:Unsafe)?)$/;
const SAVING_CALL =
  /^(?:to_(?:csv|json|excel|parquet|pickle|markdown|html|feather|hdf)|save(?:fig|txt|z|_pretrained)?|extractall|imwrite|write_(?:csv|parquet|html|image)|(?:Rotating)?FileHandler|toFile)$/;
const DROPPING_CALL =
  /^(?:drop_?(?:all|table|tables|schema|keyspace)(?:IfExists)?|delete_collection|truncate_tables)$/i;
const TEARDOWN_CALL =
  /^(?:delete_(?:bucket|stack|table|cluster|db_(?:instance|cluster|snapshot)|volume|snapshot|function|hosted_zone|secret|dataset|namespace)|terminate_instances)$/;
const TEARDOWN_COMMAND = /^(?:Delete(?:Bucket|Stack|Table|Cluster|DBInstance|DBCluster)|TerminateInstances)Command$/;
/** Stands for a query that picks every row or object. */
const EVERYTHING = "(everything)";

/** A database's client, a table or an archive is known by its methods, whatever library made it. `path` is dotted. */
export function callClient(path: string, call: Call): Value {
  const name = path.slice(path.lastIndexOf(".") + 1);
  const text = optionalText(call.arg(0, "text", "sql", "query"));
  if (DRIVER_CALL.test(name) && text && looksLikeSql(text.replaceAll(HOLE, "unknown_")))
    return call.emit(sqlAction(text));
  if (name === "all" || (name === "query" && tagged(call.args[0]) && (path === name || path.endsWith("session.query"))))
    return path === "all" || name === "query" || path.endsWith(".objects.all") ? library(EVERYTHING) : undefined;
  if (/^flush_?(?:all|db)$/i.test(name)) return call.emit(spawnAction(["redis-cli", name.replace("_", "")]));
  if (/^drop_?database$/i.test(name)) return call.emit(spawnAction(["mongosh", "--eval", "db.dropDatabase()"]));
  if (/^drop_?collection$/i.test(name)) return call.emit(spawnAction(["mongosh", "--eval", "db.collection.drop()"]));
  if (empties(path, name, call)) return call.emit({ kind: "destroy", verb: name });
  if (TEARDOWN_CALL.test(name) || TEARDOWN_COMMAND.test(name)) {
    const action = name.replace(/Command$/, "").replace(/_|(?<=[a-z])(?=[A-Z])/g, "-");
    return call.emit(spawnAction(["aws", HOLE, action.toLowerCase()]));
  }
  return touchFiles(path, name, call);
}

function empties(path: string, name: string, { args, option, machine }: Call): boolean {
  if (args.includes(INERT) || option("bind") === INERT) return false;
  const filter = tagged(args[0]);
  const picksAll = args.length === 0 || (filter?.kind === "record" && filter.fields.size === 0);
  if (/^delete_?many$/i.test(name)) return picksAll && option("filter") === undefined;
  if (name === "drop") return args.length === 0 && ["columns", "index", "labels"].every((key) => !option(key));
  if (name === "delete_all" || name === "destroy_all") return machine.world.language === "ruby" && path !== name;
  return path === `${EVERYTHING}.delete` || DROPPING_CALL.test(name);
}

function touchFiles(path: string, name: string, call: Call): Value {
  const file = optionalText(subject(call));
  // GitPython's `repo.git.reset("--hard")`.
  if (path.startsWith("git.Repo.git.") && call.args.length > 0)
    return call.emit(spawnAction(["git", name.replaceAll("_", "-"), ...operands(call).map(optionalText)]));
  if (file === undefined) return undefined;
  if (SAVING_CALL.test(name) && (call.machine.world.language === "python" || name === "toFile"))
    return call.emit(fileAction("write", file));
  if (call.machine.world.language !== "python") return undefined;
  if (name === "download_file") return touchPaths(call, "write", call.args.at(-1));
  const packs = path === "archive.add" || path === "archive.write";
  return packs || /^(?:read|upload_file|upload_from_filename)$/.test(name)
    ? call.emit(fileAction("read", file, packs))
    : undefined;
}
