import { readdirSync } from "node:fs";
import { join } from "node:path";
import { LACHEX, OSTRICH, moves, turn } from "./support/game";
import {
  KIWIPETE,
  MARKUP,
  REPOSITORY,
  argumentsOf,
  button,
  chooseControl,
  choosePlayer,
  expect,
  openFile,
  select,
  test,
  type Player,
} from "./support/test";

const OPEN = "Open PGN, EPD or FEN…";

interface Searched {
  results: { best: string; nodes: number; simulated_ns: number }[];
}

test.beforeEach(async ({ page }) => {
  await page.goto("games.html");
  await expect(select(page, "Game")).toContainText("Kaissa");
});

// These are against the clock, so that one clock period's difference would change the nodes.
const SEARCHES: [Player, string][] = [
  [OSTRICH, "60s"],
  [{ engine: "ostrich", machine: "nova4", cpus: 8 }, "20s"],
  [{ ...OSTRICH, engine: "ostrich75" }, "60s"],
  [LACHEX, "1s"],
  [{ ...LACHEX, cpus: 4 }, "300ms"],
  [{ ...LACHEX, engine: "spector" }, "500ms"],
  // The browser compiles these two.
  [{ ...LACHEX, machine: "cray1" }, "500ms"],
  [{ engine: "onno", machine: "ymp", cpus: 2 }, "200ms"],
];

for (const [player, time] of SEARCHES) {
  test(`a search is the command line's: ${argumentsOf(player).join(" ")}`, async ({
    page,
    ironmate,
  }) => {
    const { results } = ironmate.json([
      "search",
      ...argumentsOf(player),
      "--time",
      time,
      "--fen",
      KIWIPETE,
    ]) as Searched;
    await openFile(page, OPEN, ironmate.write("position.fen", KIWIPETE));
    await expect(select(page, "Game")).toHaveText(KIWIPETE);
    await choosePlayer(page, "Engine", player);
    await chooseControl(page, "Time for a move", `${time}/move`);
    const answer = page.locator("[data-move]");
    await expect(answer).toHaveAttribute("data-simulated-ns", String(results[0]?.simulated_ns));
    await expect(answer).toHaveAttribute("data-nodes", String(results[0]?.nodes));
    await expect(answer).toHaveAttribute("data-move", results[0]?.best ?? "");
  });
}

test("a period game is stepped through beside the reconstruction, and played on", async ({
  page,
  ironmate,
}) => {
  await button(page, "Missed win at move 35").click();
  const verdicts = page.locator(".verdicts dd");
  await expect(verdicts).toHaveText(["35. Rd1", /^[^S]/, "Rxh6+"]);
  const replayed = ironmate.run([
    "replay",
    "ostrich",
    "--game",
    "kaissa",
    "--moves",
    "35",
    "--no-baselines",
  ]);
  expect(replayed.stdout.split(/\s+/)).toContain((await verdicts.nth(1).innerText()).split(",")[0]);

  await button(page, "The program's next move").click();
  await page.reload();
  await expect(verdicts.first()).toHaveText("36. Rb1");
  await button(page, "Play on from here").click();
  await expect(turn(page)).toHaveText("35... Qb6. Your move, with White.");
  await expect(moves(page)).toHaveCount(70);
});

test("files as people save them are read or refused as on the command line", async ({
  page,
  ironmate,
}) => {
  const folder = join(REPOSITORY, "tests/data/inputs/pgn");
  const names = readdirSync(folder);
  expect(names.length).toBeGreaterThan(10);
  for (const name of names) {
    const { status, stdout, stderr } = ironmate.run([
      "replay",
      "ostrich",
      join(folder, name),
      "--list",
    ]);
    await openFile(page, OPEN, join(folder, name));
    if (status === 0) {
      await expect(select(page, "Game").getByRole("option")).toHaveText(stdout.trim().split("\n"));
    } else {
      await expect(page.getByRole("alert")).toContainText(name);
      expect(stderr).toContain(await page.getByRole("alert").innerText());
    }
  }
});

test("a game's title stays text", async ({ page, ironmate }) => {
  await openFile(page, OPEN, ironmate.write("markup.pgn", `[White "${MARKUP}"]\n\n1. e4 *\n`));
  await expect(select(page, "Game")).toContainText(MARKUP);
});
