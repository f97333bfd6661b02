import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/live/**"],
          globalSetup: ["test/support/global-setup.ts", "test/support/system-path.ts"],
          // A worker loads the source once, for all its files.
          isolate: false,
          // Some tests wait for a deadline. Vitest cuts a percentage down to 100.
          maxWorkers: availableParallelism() + 1,
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      // The part of the unit tests that judges in process, and takes seconds.
      {
        test: {
          name: "fast",
          include: [
            "test/{effects,llm,policy,shell}/*.test.ts",
            "test/guard/cases.test.ts",
            "test/agents/{quirks,self-protection}.test.ts",
            "test/doctor/rules.test.ts",
            "test/engine/{config,corners,reading}.test.ts",
            "test/features/memory/relevance.test.ts",
          ],
          exclude: ["test/effects/truth.test.ts"],
          globalSetup: ["test/support/global-setup.ts", "test/support/system-path.ts"],
          isolate: false,
          maxWorkers: "100%",
          testTimeout: 60_000,
        },
      },
      {
        test: {
          name: "live",
          globalSetup: "test/support/system-path.ts",
          include: ["test/live/**/*.test.ts"],
          maxWorkers: "100%",
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
      // The benchmark that needs the drivers of the real agents.
      {
        test: {
          name: "bench",
          globalSetup: "test/support/system-path.ts",
          include: ["bench/*.ts"],
          testTimeout: 1_800_000,
          disableConsoleIntercept: true,
        },
      },
    ],
  },
});
