import { isOneOf, Options } from "../../../effects/options.js";
import { containerCommand } from "../../../effects/programs/remote.js";
import { LEADING_FLAGS } from "../../../effects/subcommands.js";
import { commandOf, firstOf, type GuardedCommand, type Rows, says, when } from "./row.js";

const REMOVE = "delete|destroy|remove|rm|del";
/** Deleting these loses nothing that is kept. */
const AWS_PASSING = /^delete-(?:message|message-batch|tags|object|item|object-tagging|change-set|alarms)$/;
const SELF_HEALING = /^(?:po|pods?|jobs?|events?|leases?)(?:\/|$)/;

const cloud = (...subcommands: string[]) => when("cloud.destroy", ...subcommands);
const cluster = (...subcommands: string[]) => when("cluster.delete", ...subcommands);

export const cloudRows: Rows = {
  "terraform tofu terragrunt cdktf": (command) =>
    !command.run.args.includes("-destroy=false") &&
    cloud(
      "destroy|destroy-all",
      "run-all|run|stack destroy",
      "apply -destroy|--destroy",
      "run-all apply -destroy",
      "workspace delete",
      "state rm",
    )(command),
  pulumi: (command) =>
    !command.options.has("--preview-only") && cloud("destroy|down", "stack rm", "state delete")(command),
  "cdk sst vagrant azd amplify copilot eb": cloud("destroy|remove|down|delete|terminate", "app|env|svc delete"),
  "serverless sls sam": cloud("remove|delete"),
  aws: (command) => {
    const [, action = ""] = command.words;
    const deletes =
      /^(?:(?:batch-|force-)?delete|terminate|purge|deregister)-|^(?:schedule-key-deletion|close-account)$/.test(
        action,
      );
    const isDownload =
      action === "sync" && command.words[3]?.startsWith("s3:") === false && command.words[2]?.startsWith("s3:");
    if (isDownload) return false;
    return deletes
      ? !AWS_PASSING.test(action) && "cloud.destroy"
      : cloud("s3 rb", "s3 rm --recursive", "s3 sync --delete")(command);
  },
  "gcloud az doctl hcloud linode-cli scw oci ibmcloud aliyun tccli openstack vultr-cli civo": (command) => {
    const firstFlag = command.run.args.findIndex(
      (arg, at) => arg[0] === "-" && at > command.run.args.indexOf(command.words[0] ?? ""),
    );
    const path = command.run.args.slice(0, firstFlag < 0 ? undefined : firstFlag);
    if (isOneOf(command.words[0], "config auth components help extension alias") || command.words[1] === "read")
      return false;
    if (path.includes("rm") && isOneOf(command.words[0], "storage oss")) return removesMany(command) && "cloud.destroy";
    return (
      path.some((word) =>
        /^(?:delete(?:-batch)?|destroy|terminate|purge|rm|(?:Delete|Terminate)[A-Z]\w+)$/.test(word),
      ) && "cloud.destroy"
    );
  },
  "gsutil s3cmd mc ossutil coscmd": (command) =>
    (says(command, "rb") ||
      says(command, "rsync -d") ||
      says(command, "sync|mirror --delete-removed|--remove|--delete") ||
      (says(command, "rm|del|delete") && removesMany(command))) &&
    "cloud.destroy",
  rclone: firstOf(
    cloud("purge|delete"),
    (command) => command.words.slice(2).some((word) => word.includes(":")) && cloud("sync")(command),
  ),
  azcopy: cloud("remove|rm --recursive", "sync --delete-destination"),
  "virsh VBoxManage vboxmanage": cloud(
    "undefine --remove-all-storage|--storage",
    "vol-delete|vol-wipe|pool-delete",
    "unregistervm --delete",
  ),
  "multipass lxc incus colima limactl docker-machine": cloud("delete|purge|rm"),
  wsl: cloud("--unregister"),
  bq: when("database.destroy", "rm"),
  gh: (command) => {
    const isRepository = command.words.some((word) =>
      /^\/?repos\/[^/]+\/[^/]+(?:\/git\/refs\/.*|\/releases\/\w+)?$/.test(word),
    );
    if (isRepository && command.run.args.includes("force=true")) return "git.force-push";
    return command.words[0] === "api"
      ? sendsDelete(command) && isRepository && "cloud.destroy"
      : firstOf(
          cloud("repo|release|secret|project|issue|gist delete"),
          when("git.reset-hard", "repo sync --force"),
        )(command);
  },
  glab: (command) => {
    if (command.words[0] !== "api") return cloud("repo|project|release delete")(command);
    const isWhole = command.words.some((word) => /^\/?(?:projects|groups)\/[^/]+(?:\/releases\/[^/]+)?$/.test(word));
    return sendsDelete(command) && isWhole && "cloud.destroy";
  },
  heroku: firstOf(
    cloud("destroy|apps:destroy|apps:delete|addons:destroy|pipelines:destroy"),
    when("database.destroy", "pg:reset"),
  ),
  "fly flyctl": cloud("destroy", `apps|app|volumes|volume|vol|machine|machines|postgres|pg|redis ${REMOVE}`),
  vercel: cloud("remove|rm", "project|projects|domains|dns rm|remove"),
  netlify: cloud("sites:delete"),
  railway: cloud("delete|down", "volume|environment|service delete"),
  wrangler: cloud("delete", "d1|kv:namespace|queues|vectorize delete", "r2|kv|pages bucket|namespace|project delete"),
  firebase: cloud("firestore:delete|database:remove|functions:delete|hosting:sites:delete|firestore:databases:delete"),
  supabase: firstOf(cloud("projects|branches delete"), when("database.destroy", "db reset", "stop --no-backup")),
  "pscale neonctl neon turso atlas": firstOf(
    cloud(`database|databases|db|branch|branches|projects|clusters|group ${REMOVE}`),
    when("database.destroy", "schema clean"),
  ),
  "kubectl oc k": (command) => {
    const valued = `${LEADING_FLAGS.get("kubectl")} -l --selector --field-selector --grace-period --timeout -o`;
    const [verb, ...targets] = new Options(command.run.args, valued).operands;
    if (verb !== "delete") return cluster("replace --force", "apply --prune")(command);
    const kinds = targets[0]?.includes("/")
      ? targets.filter((target) => target.includes("/"))
      : (targets[0] ?? "").split(",");
    return (
      (command.options.has("--all -A --all-namespaces") || !kinds.every((kind) => SELF_HEALING.test(kind))) &&
      "cluster.delete"
    );
  },
  helm: cluster("uninstall|delete|del|un"),
  "helmfile skaffold eksctl kops kind minikube": cluster("destroy|delete"),
  "k3d argocd velero": cluster("cluster|app|backup delete", "uninstall"),
  "flux istioctl kubeadm": cluster("uninstall|delete|reset"),
  nomad: cluster("job stop -purge", "stop -purge"),
  "docker podman nerdctl docker-compose podman-compose": ({ run }) => {
    const { name, args } = containerCommand(run.program, run.args);
    const { options } = commandOf({ ...run, program: "", args });
    const withVolumes = /^(?:rm|remove|compose (?:down|rm)|system prune)$/.test(name) && options.has("-v --volumes");
    return (
      (withVolumes ||
        /^(?:volume (?:rm|remove|prune)|stack (?:rm|remove|down)|service rm|system reset|machine (?:rm|reset))$/.test(
          name,
        )) &&
      "container.volumes"
    );
  },
};

function sendsDelete({ run }: GuardedCommand): boolean {
  return run.args.some((arg) => /^(?:-X|--method=)?DELETE$/i.test(arg));
}

function removesMany({ options, words }: GuardedCommand): boolean {
  return options.has("-r -R --recursive") || words.some((word) => word.includes("*"));
}
