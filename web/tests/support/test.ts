import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serve, type Site } from "./server";

export { expect };

export const REPOSITORY = join(import.meta.dirname, "../../..");
export const KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
/** It would raise a dialogue, which fails any test, if it were ever taken for markup. */
export const MARKUP = "<img src=x onerror=alert(1)>";

/** The command line, in a folder of the test's own. */
export interface CommandLine {
  write: (name: string, contents: string | Buffer) => string;
  run: (
    args: string[],
    input?: string,
  ) => { stdout: string; stderr: string; status: number | null };
  json: (args: string[]) => unknown;
}

export const test = base.extend<{ site: Site; ironmate: CommandLine }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from its pattern.
  site: async ({}, provide) => {
    const site = await serve();
    await provide(site);
    site.close();
  },
  baseURL: ({ site }, provide) => provide(site.url),

  /** No page may log an error, run a user's text, or ask another host for anything. */
  context: async ({ context, site }, provide) => {
    const faults: string[] = [];
    context.on("console", (it) => it.type() === "error" && faults.push(it.text()));
    context.on("weberror", (it) => faults.push(String(it.error())));
    context.on("dialog", (it) => {
      if (it.type() !== "confirm") faults.push(`a dialogue: ${it.message()}`);
      void it.accept();
    });
    context.on("request", (it) => {
      if (/^https?:/.test(it.url()) && !it.url().startsWith(site.url)) faults.push(it.url());
    });
    await provide(context);
    expect(faults).toEqual([]);
  },

  // eslint-disable-next-line no-empty-pattern -- As above.
  ironmate: async ({}, provide, { outputDir: cwd }) => {
    mkdirSync(cwd, { recursive: true });
    const run: CommandLine["run"] = (args, input = "") =>
      spawnSync(process.env.IRONMATE ?? "", args, {
        cwd,
        input,
        encoding: "utf8",
        maxBuffer: 1 << 26,
      });
    await provide({
      write: (name, contents) => {
        writeFileSync(join(cwd, name), contents);
        return join(cwd, name);
      },
      run,
      json: (args) => JSON.parse(run([...args, "--json"]).stdout) as unknown,
    });
  },
});

type Scope = Page | Locator;

export const button = (scope: Scope, name: string | RegExp): Locator =>
  scope.getByRole("button", { name, exact: true });

export const field = (scope: Scope, label: string): Locator =>
  scope.getByLabel(label, { exact: true });

export const select = (scope: Scope, name: string): Locator =>
  scope.getByRole("combobox", { name, exact: true });

export async function openFile(page: Page, label: string, path: string): Promise<void> {
  const chooser = page.waitForEvent("filechooser");
  await button(page, label).click();
  await (await chooser).setFiles(path);
}

export interface Player {
  engine: string;
  machine: string;
  cpus: number;
}

export async function choosePlayer(scope: Scope, label: string, player?: Player): Promise<void> {
  const group = scope.getByRole("group", { name: label, exact: true });
  await select(group, label).selectOption(player?.engine ?? "");
  if (!player) return;
  await select(group, "Machine").selectOption(player.machine);
  await select(group, "Processors").selectOption(String(player.cpus));
}

export async function chooseControl(scope: Scope, label: string, control: string): Promise<void> {
  await select(scope, label).selectOption("");
  await scope.getByLabel("Such as").fill(control);
}

/** The command line's arguments for the same player. */
export function argumentsOf({ engine, machine, cpus }: Player): string[] {
  return [engine, "--machine", machine, "--cpus", String(cpus)];
}
