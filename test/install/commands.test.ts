import { describe } from "vitest";
import { testInstalledCommands } from "./commands.js";

describe.skipIf(process.platform === "win32").each(["sh", "bash"])("%s", (shell) => {
  testInstalledCommands([shell, "-c"]);
});
