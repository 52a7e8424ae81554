import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/support/browser";

export default defineConfig({
  testDir: "tests",
  testMatch: "*.test.ts",
  globalSetup: "./tests/support/setup.ts",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  // These only end a test that has failed: none is about speed.
  timeout: 240_000,
  expect: { timeout: 90_000 },
  use: { launchOptions, viewport: { width: 1280, height: 800 }, actionTimeout: 90_000 },
});
