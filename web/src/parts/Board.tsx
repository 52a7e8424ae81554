import "gchessboard";
import type {
  BoardArrow,
  GChessBoardElement,
  MoveFinishedEvent,
  MoveStartEvent,
  Side,
  Square,
} from "gchessboard";
import { h, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** From a8 to h1, as a board is read. */
export const SQUARES = ["8", "7", "6", "5", "4", "3", "2", "1"].flatMap((rank) =>
  ["a", "b", "c", "d", "e", "f", "g", "h"].map((file) => (file + rank) as Square),
);

/** What is drawn on one square. */
export interface Mark {
  square: string;
  class: string;
  text?: string;
}

export interface BoardProps {
  fen: string;
  orientation?: Side;
  marks?: readonly Mark[];
  arrows?: readonly BoardArrow[];
  /** If given, these moves in UCI form can be made by dragging, tapping or the arrow keys. */
  moves?: { side: Side; legal: readonly string[]; onMove: (from: string, to: string) => void };
}

/** The two squares of a move in UCI form. */
export function arrowOf(move: string, brush = "primary"): BoardArrow {
  return {
    from: move.slice(0, 2) as Square,
    to: move.slice(2, 4) as Square,
    brush,
    weight: "light",
  };
}

export function Board({ fen, orientation, marks = [], arrows = [], moves }: BoardProps): VNode {
  const element = useRef<GChessBoardElement>(null);
  const [side, legal] = [moves?.side, moves?.legal];

  // A new list of moves also puts back a piece whose move was not made.
  useLayoutEffect(() => {
    const board = element.current;
    if (!board) return;
    board.fen = fen.split(" ")[0] ?? "";
    board.turn = side;
    board.interactive = legal !== undefined && legal.length > 0;
  }, [fen, side, legal]);

  const arrowKey = JSON.stringify(arrows);
  useLayoutEffect(() => {
    if (element.current) element.current.arrows = JSON.parse(arrowKey) as BoardArrow[];
  }, [arrowKey]);

  const properties = {
    ref: element,
    class: "board",
    animationDuration: matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 150,
    orientation: orientation ?? "white",
    onmovestart: ({ detail }: CustomEvent<MoveStartEvent>) => {
      const own = legal?.filter((move) => move.startsWith(detail.from)) ?? [];
      detail.setTargets(own.map((move) => arrowOf(move).to));
    },
    onmovefinished: ({ detail }: CustomEvent<MoveFinishedEvent>) =>
      moves?.onMove(detail.from, detail.to),
  };
  return h(
    "g-chess-board",
    properties as object,
    marks.map((mark) => (
      <div key={mark.square + mark.class} slot={mark.square} class={`mark ${mark.class}`}>
        {mark.text && <span>{mark.text}</span>}
      </div>
    )),
  );
}
