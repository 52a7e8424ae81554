import type { Locator, Page } from "@playwright/test";
import { button, chooseControl, choosePlayer, expect, field, select, type Player } from "./test";

export const OSTRICH: Player = { engine: "ostrich", machine: "supernova", cpus: 1 };
export const LACHEX: Player = { engine: "lachex", machine: "xmp48", cpus: 1 };

export interface Setup {
  white?: Player;
  black?: Player;
  control: string;
  fen?: string;
  /** A multiple of period speed. Unless it is given, there is no waiting. */
  speed?: number;
}

export async function fillNewGame(page: Page, setup: Setup): Promise<Locator> {
  await select(page, "Speed").selectOption(String(setup.speed ?? 0));
  await button(page, "New game…").click();
  const dialog = page.getByRole("dialog", { name: "New game" });
  await choosePlayer(dialog, "White", setup.white);
  await choosePlayer(dialog, "Black", setup.black);
  await chooseControl(dialog, "Clock", setup.control);
  await field(dialog, "Start from this FEN").fill(setup.fen ?? "");
  await button(dialog, "Begin").click();
  return dialog;
}

export async function newGame(page: Page, setup: Setup): Promise<void> {
  await expect(await fillNewGame(page, setup)).toBeHidden();
}

export async function type(page: Page, move: string): Promise<void> {
  await field(page, "Type a move").fill(move);
  await page.keyboard.press("Enter");
}

export const moves = (page: Page): Locator =>
  page.getByRole("list", { name: "Moves" }).getByRole("button");
export const turn = (page: Page): Locator => page.locator(".turn");
export const square = (page: Page, name: string): Locator => page.locator(`[data-square=${name}]`);
export const pgnOf = (page: Page): Promise<string> =>
  page.getByLabel("PGN of this game").inputValue();
