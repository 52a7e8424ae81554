import type { LaunchOptions } from "@playwright/test";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** `CHROMIUM` if that is set, or else one on the path, or else Playwright's own. */
function chromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  return process.env.CHROMIUM ?? paths.find((path) => existsSync(path));
}

export const launchOptions: LaunchOptions = {
  executablePath: chromium(),
  args: ["--disable-quic"],
};
