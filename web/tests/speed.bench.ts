// `npm run bench`: how fast the play page runs each machine, with its panel drawn, beside the
// command line on the same search.

import { LACHEX, OSTRICH, moves, newGame } from "./support/game";
import { KIWIPETE, argumentsOf, expect, test, type Player } from "./support/test";

const ROUNDS = 3;
const SEARCHES: [Player, number][] = [
  [OSTRICH, 1800],
  [{ ...OSTRICH, cpus: 8 }, 180],
  [LACHEX, 15],
  [{ ...LACHEX, engine: "spector" }, 15],
  [{ ...LACHEX, engine: "onno" }, 15],
  [{ ...LACHEX, cpus: 4 }, 4],
];

const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

for (const [player, seconds] of SEARCHES) {
  test(argumentsOf(player).join(" "), async ({ page, ironmate }) => {
    const [browser, native]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      await page.goto("./");
      await newGame(page, { white: player, control: `${seconds}s/move`, fen: KIWIPETE });
      await expect(moves(page)).toHaveCount(1);
      browser.push(Number(await page.locator("[data-pace]").getAttribute("data-pace")));

      const began = performance.now();
      ironmate.run(["search", ...argumentsOf(player), "--time", `${seconds}s`, "--fen", KIWIPETE]);
      native.push((1000 * seconds) / (performance.now() - began));
    }
    const [ours, theirs] = [median(browser), median(native)];
    const range = `${Math.min(...browser).toPrecision(3)} to ${Math.max(...browser).toPrecision(3)}`;
    console.log(
      `${ours.toPrecision(3)} (${range}) times period speed, ${(ours / theirs).toFixed(2)} of the command line's`,
    );
  });
}
