import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import {
  LACHEX,
  OSTRICH,
  fillNewGame,
  moves,
  newGame,
  pgnOf,
  square,
  turn,
  type,
} from "./support/game";
import {
  KIWIPETE,
  MARKUP,
  REPOSITORY,
  button,
  expect,
  openFile,
  select,
  test,
} from "./support/test";

test.beforeEach(async ({ page }) => {
  await page.goto("./");
  await expect(turn(page)).toHaveText("Your move, with White.");
});

test("a game is played after less than 2 MB, without the compiler", async ({ page, site }) => {
  await newGame(page, { black: LACHEX, control: "2ply" });
  await type(page, "a3");
  await expect(moves(page)).toHaveCount(2);
  expect([...site.served.keys()].filter((file) => file.includes("laboratory"))).toEqual([]);
  expect([...site.served.values()].reduce((sum, bytes) => sum + bytes)).toBeLessThan(2_000_000);
});

test("moves are typed, dragged, tapped and made with the arrow keys", async ({ page }) => {
  await newGame(page, { control: "5m" });
  await type(page, "1. e4");
  await expect(moves(page)).toHaveCount(1);
  await square(page, "e7").dragTo(square(page, "e5"), { steps: 4 });
  await expect(moves(page)).toHaveCount(2);
  await square(page, "g1").click();
  await square(page, "f3").click();
  await expect(moves(page)).toHaveCount(3);
  await square(page, "d7").click();
  await square(page, "d4").click();
  await square(page, "a7").focus();
  for (const key of ["Enter", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(moves(page)).toHaveText(["e4", "e5", "Nf3", "a6"]);
});

test("a pawn is promoted to the piece that is chosen, or goes back", async ({ page }) => {
  await newGame(page, { black: OSTRICH, control: "1ply", fen: "8/P6k/8/8/8/8/7P/K7 w - -" });
  await type(page, "a8");
  await expect(page.getByRole("alert")).toHaveText("Name the new piece, as in a8Q.");
  for (const choice of ["Cancel", "Knight"]) {
    await expect(square(page, "a7")).toHaveAttribute("aria-label", /white pawn/);
    await square(page, "a7").click();
    await square(page, "a8").click();
    await button(page.getByRole("dialog", { name: "Promotion" }), choice).click();
  }
  await expect(moves(page).first()).toHaveText("a8=N");
});

test("a game survives a reload with its clocks, and is undone and resigned", async ({ page }) => {
  await newGame(page, { black: OSTRICH, control: "1m+1s" });
  await type(page, "h4");
  await expect(moves(page)).toHaveCount(2);
  await type(page, "Rh2");
  await expect(moves(page)).toHaveCount(4);
  const clock = page.getByRole("timer", { name: "Clock of black" });
  const [pgn, time] = [await pgnOf(page), await clock.innerText()];
  await page.reload();
  await expect(clock).toHaveText(time);
  expect(await pgnOf(page)).toBe(pgn);

  await button(page, "Undo").click();
  await expect(moves(page)).toHaveCount(2);
  await button(page, "Resign").click();
  await expect(turn(page)).toContainText("0-1 Black wins by resignation.");
  await page.reload();
  await expect(turn(page)).toContainText("0-1 Black wins by resignation.");
});

test("a search is cut short by Move now, by Undo and by a reload", async ({ page }) => {
  await newGame(page, { black: OSTRICH, control: "10h/move", fen: KIWIPETE, speed: 1 });
  await type(page, "O-O");
  await expect(page.getByText("Searching")).toBeVisible();
  await button(page, "Undo").click();
  await expect(moves(page)).toHaveCount(0);
  await type(page, "O-O-O");
  await expect(moves(page)).toHaveCount(1);
  await page.reload();
  await expect(page.locator(".readout")).toContainText("depth");
  await button(page, "Move now").click();
  await expect(moves(page)).toHaveCount(2);
});

test("eight Novas show their lamps and screens, and a Cray its units and banks", async ({
  page,
}) => {
  await newGame(page, {
    white: { ...OSTRICH, cpus: 8 },
    control: "10h/move",
    fen: KIWIPETE,
    speed: 1,
  });
  await expect(page.getByRole("img", { name: /Front panel/ })).toHaveCount(8);
  await expect(page.locator(".lamps i")).toHaveCount(8 * (15 + 16));
  await expect(page.locator(".terminal").last()).toContainText(/[a-h][1-8]/);
  const lamps = (): Promise<string> => page.locator(".front").first().innerHTML();
  const before = await lamps();
  await expect.poll(lamps).not.toBe(before);

  await newGame(page, {
    white: { ...LACHEX, cpus: 4 },
    control: "10h/move",
    fen: KIWIPETE,
    speed: 10,
  });
  await expect(page.locator(".cpu")).toHaveCount(4);
  await expect(page.locator(".banks i")).toHaveCount(64);
  await expect(page.getByTitle(/^vector logical: at work [1-9]/).first()).toBeVisible();
  await expect(page.getByText(/manages only .* keeps simulated time/)).toBeVisible();
});

test("two engines play to the end, and keep their notes through a reload", async ({ page }) => {
  await newGame(page, {
    white: LACHEX,
    black: OSTRICH,
    control: "4ply",
    fen: "7k/8/8/8/8/8/R7/1R4K1 w - -",
  });
  await expect(turn(page)).toContainText("1-0 White wins by checkmate.");
  const pgn = await pgnOf(page);
  expect(pgn).toContain("[%eval #");
  await page.reload();
  await expect(turn(page)).toContainText("1-0");
  expect(await pgnOf(page)).toBe(pgn);
  await button(page, "Undo").click();
  await expect(turn(page)).toContainText("paused");
  await button(page, "Go on").click();
  await expect(turn(page)).toContainText("1-0");
});

test("no game is lost to a new one, or to another tab", async ({ page, context }) => {
  await newGame(page, { control: "5m" });
  await type(page, "e4");
  await expect(moves(page)).toHaveCount(1);
  const tab = await context.newPage();
  await tab.goto("./");
  await type(tab, "c5");
  await expect(moves(tab)).toHaveCount(2);
  await type(page, "e5");
  await expect(moves(page)).toHaveCount(2);
  await tab.reload();
  await expect(moves(tab)).toHaveText(["e4", "c5"]);

  await newGame(page, { control: "5m" });
  await page.getByText("Saved games", { exact: true }).click();
  await expect(button(page, "Open")).toHaveCount(2);
  await button(page, "Open").first().click();
  await expect(moves(page)).toHaveText(["e4", "e5"]);
  await button(page, "Delete").click();
  await expect(button(page, "Open")).toHaveCount(0);
});

test("a game goes to the command line and comes back", async ({ page, ironmate }) => {
  await newGame(page, { black: { ...OSTRICH, machine: "nova4", cpus: 2 }, control: "2ply" });
  await type(page, "h4");
  await expect(moves(page)).toHaveCount(2);
  await page.getByText("PGN and FEN").click();
  const download = page.waitForEvent("download");
  await button(page, "Download PGN").click();
  const path = ironmate.write("game.pgn", readFileSync(await (await download).path()));
  expect(ironmate.run(["play", "--resume", path], "Rh2\n").stdout).toContain("on nova4 x2");
  await openFile(page, "Open a file…", path);
  await expect(moves(page)).toHaveCount(4);
  await expect(page.getByRole("heading", { name: "on nova4 x2" })).toBeVisible();
});

test("a game that version 0.1.0 saved opens", async ({ page }) => {
  const folder = join(REPOSITORY, "tests/data/released");
  const files = readdirSync(folder).filter((name) => name.endsWith(".pgn"));
  expect(files).not.toEqual([]);
  await page.getByText("PGN and FEN").click();
  for (const name of files) {
    await openFile(page, "Open a file…", join(folder, name));
    const white = [...readFileSync(join(folder, name), "utf8").matchAll(/\[White "(.*)"/g)].at(-1);
    await expect(page.locator(".contestant[data-side=white]")).toContainText(white?.[1] ?? "?");
    await expect(moves(page).first()).toBeVisible();
    await expect(page.getByRole("alert")).toHaveCount(0);
  }
});

test("a record of version 1 opens, and a damaged one is left alone", async ({ page }) => {
  const pgn = readFileSync(join(REPOSITORY, "tests/data/released/play.pgn"), "utf8");
  const work = { title: "Kept", pgn, opponent: OSTRICH, speed: 10 };
  const records = {
    "ironmate.game.kept": JSON.stringify({ version: 1, saved: 1, isUntouched: false, work }),
    "ironmate.game.damaged": '{"version": 1, "work"',
  };
  await page.evaluate((it) => Object.assign(localStorage, it), records);
  await page.getByText("Saved games", { exact: true }).click();
  await button(page, "Open").click();
  await expect(moves(page).first()).toBeVisible();
  await expect(select(page, "Speed")).toHaveValue("10");
  expect(await page.evaluate(() => localStorage.getItem("ironmate.game.damaged"))).toBe(
    records["ironmate.game.damaged"],
  );
});

test("bad input gets the command line's message, and the game stays", async ({
  page,
  ironmate,
}) => {
  await type(page, "e5");
  await expect(page.getByRole("alert")).toHaveText("`e5` is not legal here.");
  await type(page, "e4");
  await expect(moves(page)).toHaveCount(2);

  const fen = "8/8/8/8/8/8/8/K7 w - -";
  for (const [setup, args] of [
    [{ control: "fast" }, ["--tc", "fast"]],
    [{ control: "5m", fen }, ["--fen", fen]],
  ] as const) {
    const dialog = await fillNewGame(page, setup);
    const cause = (await dialog.getByRole("alert").innerText()).replace("FEN: ", "");
    expect(ironmate.run(["play", "ostrich", ...args]).stderr).toContain(cause);
    await button(dialog, "Cancel").click();
  }

  await page.getByText("PGN and FEN").click();
  await openFile(
    page,
    "Open a file…",
    ironmate.write("bad.pgn", '[Event "?"]\n\n1. e4 e5\n2. Ke3 *\n'),
  );
  const message = await page.getByRole("alert").innerText();
  expect(message).toMatch(/^bad.pgn:4: /);
  expect(ironmate.run(["play", "--resume", "bad.pgn"]).stderr).toContain(message);
  await expect(moves(page)).toHaveCount(2);
});

test("a pasted game's names stay text, and a pasted FEN begins a game", async ({ page }) => {
  await page.getByText("PGN and FEN").click();
  await page
    .getByLabel("Paste a game")
    .fill(`[White "${MARKUP}"]\n[WhiteType "human"]\n[BlackEngine "${MARKUP}"]\n\n1. d4 d5 *`);
  await button(page, "Take it up").click();
  await expect(page.locator(".contestant[data-side=white]")).toContainText(MARKUP);
  await expect(page.getByText("unknown engine")).toContainText(MARKUP);

  await page.getByLabel("Paste a game").fill('[WhiteEngine "lachex,bogus=3"]\n\n1. d4 d5 *');
  await button(page, "Take it up").click();
  await expect(page.getByText("another engine has White")).toContainText("no option `BOGUS`");

  await page.getByLabel("Paste a game").fill(KIWIPETE);
  await button(page, "Take it up").click();
  await expect(page.getByLabel("FEN of this position")).toHaveValue(KIWIPETE);
});
