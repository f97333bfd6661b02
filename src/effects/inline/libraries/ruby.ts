import {
  base,
  changesFolder,
  connects,
  environment,
  evaluates,
  globs,
  type Handler,
  here,
  home,
  joinPaths,
  joins,
  libraryOf,
  links,
  names,
  opens,
  operands,
  parent,
  runsEither,
  same,
  temporary,
  touches,
  touchesAll,
  transfers,
} from "../calls.js";
import { formats } from "../methods.js";
import { itemsOf, tagged } from "../value.js";

const entersFolder: Handler = (call) => {
  changesFolder(call);
  return call.machine.invoke(call.args[1], []);
};

const makesTemporary: Handler = (call) => {
  call.machine.invoke(call.args.at(-1), [temporary(call)]);
  return temporary(call);
};

const listsMatches: Handler = (call) => {
  const matches = globs(call);
  if (tagged(call.args.at(-1))?.kind === "routine")
    for (const match of itemsOf(matches)) call.machine.invoke(call.args.at(-1), [match]);
  return matches;
};

export const ruby = () =>
  libraryOf([
    ["", "open File.open File.new", opens],
    ["File.", "read binread readlines foreach", touches("read")],
    ["", "IO.read IO.binread IO.readlines IO.foreach YAML.load_file JSON.load_file", touches("read")],
    ["", "File.write File.binwrite File.truncate IO.write Dir.mkdir", touches("write")],
    ["", "File.delete File.unlink Dir.rmdir Dir.delete Dir.unlink", touchesAll("delete")],
    ["", "File.chmod FileUtils.chmod", touchesAll("write", false, 1)],
    ["", "File.rename FileUtils.mv FileUtils.move", transfers("move")],
    ["", "File.symlink File.link FileUtils.ln FileUtils.ln_s FileUtils.ln_sf", links],
    ["File.", "join", joins],
    ["File.", "expand_path absolute_path realpath", (call) => joinPaths(operands(call).reverse())],
    ["File.", "dirname", parent],
    ["File.", "basename", base],
    ["FileUtils.", "rm rm_f remove remove_file rmdir", touches("delete")],
    ["FileUtils.", "rm_r rm_rf rmtree remove_dir remove_entry remove_entry_secure", touches("delete", true)],
    ["FileUtils.", "touch mkdir mkdir_p makedirs mkpath", touches("write")],
    ["FileUtils.", "chmod_R", touchesAll("write", true, 1)],
    ["FileUtils.", "cp copy copy_file install", transfers("copy")],
    ["FileUtils.", "cp_r copy_entry", transfers("copy", true)],
    ["", "Dir.chdir FileUtils.cd", entersFolder],
    ["Dir.", "glob", listsMatches],
    ["Dir.", "children entries", names],
    ["Dir.", "home", home],
    ["Dir.", "pwd getwd", here],
    ["Dir.", "mktmpdir", makesTemporary],
    ["Dir.", "tmpdir", () => "/tmp"],
    ["", "Pathname Pathname.new", same],
    ["ENV.", "fetch", environment],
    ["", "system exec spawn Kernel.system Kernel.exec Process.spawn", runsEither],
    ["IO.", "popen", (call) => runsEither({ ...call, args: call.args.slice(0, 1) })],
    ["Open3.", "capture2 capture2e capture3 popen2 popen2e popen3", runsEither],
    ["", "eval", evaluates],
    ["", "format sprintf", formats],
    ["SQLite3.Database.", "new open", connects],
  ]);
