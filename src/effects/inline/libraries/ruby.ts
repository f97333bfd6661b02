import * as common from "../calls.js";
import { type Handler, libraryOf, touches, transfers } from "../calls.js";
import { formats } from "../methods.js";
import { itemsOf, tagged } from "../value.js";

const entersFolder: Handler = (call) => {
  common.changesFolder(call);
  return call.machine.invoke(call.args[1], []);
};

const makesTemporary: Handler = (call) => {
  call.machine.invoke(call.args.at(-1), [common.temporary(call)]);
  return common.temporary(call);
};

const listsMatches: Handler = (call) => {
  const matches = common.globs(call);
  if (tagged(call.args.at(-1))?.kind === "routine")
    for (const match of itemsOf(matches)) call.machine.invoke(call.args.at(-1), [match]);
  return matches;
};

export const ruby = () =>
  libraryOf([
    ["", "open File.open File.new", common.opens],
    ["File.", "read binread readlines foreach", touches("read")],
    ["", "IO.read IO.binread IO.readlines IO.foreach YAML.load_file JSON.load_file", touches("read")],
    ["", "File.write File.binwrite File.truncate IO.write Dir.mkdir", touches("write")],
    ["", "File.delete File.unlink Dir.rmdir Dir.delete Dir.unlink", common.touchesAll("delete")],
    ["", "File.chmod FileUtils.chmod", common.touchesAll("write", false, 1)],
    ["", "File.rename FileUtils.mv FileUtils.move", transfers("move")],
    ["", "File.symlink File.link FileUtils.ln FileUtils.ln_s FileUtils.ln_sf", common.links],
    ["File.", "join", common.joins],
    ["File.", "expand_path absolute_path realpath", (call) => common.joinPaths(common.operands(call).reverse())],
    ["File.", "dirname", common.parent],
    ["File.", "basename", common.base],
    ["FileUtils.", "rm rm_f remove remove_file rmdir", touches("delete")],
    ["FileUtils.", "rm_r rm_rf rmtree remove_dir remove_entry remove_entry_secure", touches("delete", true)],
    ["FileUtils.", "touch mkdir mkdir_p makedirs mkpath", touches("write")],
    ["FileUtils.", "chmod_R", common.touchesAll("write", true, 1)],
    ["FileUtils.", "cp copy copy_file install", transfers("copy")],
    ["FileUtils.", "cp_r copy_entry", transfers("copy", true)],
    ["", "Dir.chdir FileUtils.cd", entersFolder],
    ["Dir.", "glob", listsMatches],
    ["Dir.", "children entries", common.names],
    ["Dir.", "home", common.home],
    ["Dir.", "pwd getwd", common.here],
    ["Dir.", "mktmpdir", makesTemporary],
    ["Dir.", "tmpdir", () => "/tmp"],
    ["", "Pathname Pathname.new URI URI.parse", common.same],
    ["ENV.", "fetch", common.environment],
    ["", "system exec spawn Kernel.system Kernel.exec Process.spawn", common.runsEither],
    ["IO.", "popen", (call) => common.runsEither({ ...call, args: call.args.slice(0, 1) })],
    ["Open3.", "capture2 capture2e capture3 popen2 popen2e popen3", common.runsEither],
    ["", "eval", common.evaluates],
    ["", "format sprintf", formats],
    ["SQLite3.Database.", "new open", common.connects],
  ]);
