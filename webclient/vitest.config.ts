import { defineConfig } from "vitest/config";

// Deadlines are generous, and only ever waited out by a test that fails.
const inChromium = {
  globalSetup: ["test/harness/build.ts"],
  setupFiles: ["test/harness/setup.ts"],
  fileParallelism: false,
  hookTimeout: 120_000,
  expect: { poll: { timeout: Number(process.env.SYNAPSE_TEST_WAIT_MS ?? 60_000) } },
};

export default defineConfig({
  test: {
    expect: inChromium.expect,
    projects: [
      { test: { name: "unit", include: ["src/**/*.test.ts"], testTimeout: 60_000 } },
      { test: { ...inChromium, name: "browser", include: ["test/**/*.test.ts"], testTimeout: 300_000 } },
      // These measure and report. Each has a task of its own.
      {
        test: {
          ...inChromium,
          name: "runs",
          include: ["test/**/*.run.ts"],
          testTimeout: 900_000,
          disableConsoleIntercept: true,
        },
      },
    ],
  },
});
