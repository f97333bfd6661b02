// The plain walk takes every step to succeed, and stops at a script's door. This one follows the same call again.
import { LimitError } from "../../shell/limits.js";
import type { Analysis, Run } from "../analysis.js";
import type { ScriptReader, Surround } from "../scripts/inside.js";
import { followScript } from "../walk/actions.js";
import { followProgram } from "../walk/start.js";
import { type Descent, unknownStream, Walk } from "../walk/walk.js";
import { Flow } from "./flow.js";
import { Slips } from "./slips.js";
import { type Origin, Trail } from "./trail.js";

/** For each script that the call starts, with all that it starts in turn. The rest of it is too large to follow. */
const MOST_NODES = 20_000;

export interface CloserLook {
  readonly analysis: Analysis;
  /** For a touch, a run, or the run of a query. */
  originOf(step: object): Origin | undefined;
  /** The scripts that were read, by their real paths. */
  readonly texts: ReadonlyMap<string, string>;
}

export interface Question {
  readonly first: Analysis;
  /** Follows the call with this walk. */
  readonly trace: (walk: Walk) => void;
  /** Where among an unknown program's arguments a command starts, or -1. */
  readonly handedAt: (run: Run) => number;
  readonly now: () => number;
}

/**
 * Throws a `LimitError` if the time runs out, or the call's own text cannot be followed to its end.
 * The walk cannot wait for a module, so it is repeated when it has met a file whose reader was not loaded.
 */
export async function lookCloser(question: Question): Promise<CloserLook> {
  const loadReader = async () => (await import("../scripts/reader.js")).readScript;
  let reader = question.first.leftOut.has("script") ? await loadReader() : undefined;
  let yaml: Surround["yaml"];
  for (;;) {
    const { look, needs } = lookOnce(question, reader, yaml);
    if (!reader && needs.has("script")) reader = await loadReader();
    else if (!yaml && needs.has("yaml")) yaml = (await import("../../documents/yaml.js")).readYaml;
    else return look;
  }
}

function lookOnce({ first, trace, handedAt, now }: Question, reader?: ScriptReader, yaml?: Surround["yaml"]) {
  let nodes = 0;
  const descent: Descent = {
    script: followScript,
    node(node, scope, _walk, stdin) {
      nodes = trail.here.file ? nodes + 1 : 0;
      if (nodes > MOST_NODES) throw new LimitError("the script is too large to follow");
      first.keepDeadline();
      return flow.follow(node, scope, stdin);
    },
    program(argv, scope, _walk, stdin, assigned) {
      const [before, entered] = [walk.runs.length, surround.texts.size];
      const output = followProgram(argv, scope, walk, stdin, assigned);
      const run = walk.runs[before];
      if (!run) return output;
      const wasFollowed = walk.runs.length > before + 1 || surround.texts.size > entered;
      const at = run.isUnknown && !wasFollowed ? handedAt(run) : -1;
      if (at >= 0)
        trail.within({ handedTo: run }, () => descent.program(run.args.slice(at), scope.fork(), walk, unknownStream));
      flow.ended(run, scope);
      return output;
    },
    closer: {
      start: (start, caller) => reader?.(start, caller, surround),
      isEmpty: (name, scope) => slips.isEmpty(name, scope),
      missedInShell: (folder, from, scope) => slips.missedInShell(folder, from, scope),
      missed: (folder) => slips.missed(folder),
      reach: (place) => trail.change(place),
      get isDoubtful() {
        return Boolean(trail.here.isDoubtful);
      },
    },
  };
  const walk = new Walk(descent, now);
  const trail = new Trail(walk);
  const slips = new Slips(walk, trail);
  const flow = new Flow(walk, trail, slips);
  const surround: Surround = { trail, yaml, texts: new Map(), running: new Set(), needs: new Set() };
  trace(walk);
  trail.mark();
  const { runs, touches, queries } = walk;
  const look: CloserLook = {
    analysis: { ...first, runs, touches, queries, unparsed: [], runsDownload: false, output: () => "" },
    originOf: (step) => trail.origins.get(step),
    texts: surround.texts,
  };
  return { look, needs: new Set([...walk.leftOut, ...surround.needs]) };
}
