// How a register looks on a board.

import type { BoardArrow } from "gchessboard";
import { arrowOf, type Mark } from "../parts/Board";
import type { LaneView, ValueView } from "../wasm/laboratory";

/** A number with more digits than this would not fit on a square. */
const MOST_DIGITS = 4;

export const MEANINGS: Record<ValueView["contents"], string> = {
  sets: "Sets of squares, shaded together. Choose a lane to see its own.",
  moves: "Moves, on their way to the list.",
  numbers: "Numbers.",
  mask: "The mask: a bit for each lane that passed the test.",
};

export function marksOf({ contents }: ValueView, lanes: readonly LaneView[]): Mark[] {
  const members = new Set(contents === "sets" ? lanes.flatMap((lane) => lane.squares) : []);
  const shaded = [...members].map((square) => ({ square, class: "member" }));
  const isShort = contents === "numbers" && lanes.every((lane) => lane.text.length <= MOST_DIGITS);
  const placed = lanes.flatMap(({ square, isZero, text }): Mark[] => {
    if (square === undefined || contents === "moves") return [];
    if (contents === "mask") return [{ square, class: isZero ? "lane" : "lane set", text }];
    return [
      { square, class: isZero ? "lane" : "lane full", text: isZero ? "0" : isShort ? text : "≠0" },
    ];
  });
  return [...shaded, ...placed];
}

export function arrowsOf({ contents }: ValueView, lanes: readonly LaneView[]): BoardArrow[] {
  const moves = contents === "moves" ? lanes.filter((lane) => lane.squares.length > 0) : [];
  return moves.map((lane) => arrowOf(lane.text));
}

/** The squares to fill in a thumbnail. */
export function squaresOf({ contents, lanes }: ValueView): Set<string | undefined> {
  const own = (lane: LaneView): (string | undefined)[] => (lane.isZero ? [] : [lane.square]);
  return new Set(
    lanes.flatMap((lane) =>
      contents === "sets" || contents === "moves" ? lane.squares : own(lane),
    ),
  );
}
