import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Mark } from "../parts/Board";
import { reveal } from "../parts/scroll";
import type { Diagram } from "../wasm/play";

/** The moves of a game. Each leads to the diagram of its index. */
export function MoveList(props: {
  diagrams: readonly Diagram[];
  /** The index of the move to pick out. */
  at: number;
  onGo: (at: number) => void;
  /** A word to put after a move. */
  remarkOn?: (at: number) => string | undefined;
}): VNode {
  const box = useRef<HTMLOListElement>(null);
  useLayoutEffect(
    () => reveal(box.current, box.current?.querySelector("[aria-current=true]")),
    [props.at, props.diagrams],
  );
  return (
    <ol class="moves" aria-label="Moves" ref={box}>
      {props.diagrams.map(({ after, turn }, at) => {
        const remark = props.remarkOn?.(at);
        return (
          after && (
            <li key={at}>
              {(turn === "black" || at === 1) && <span class="faint">{after.label}</span>}
              <button
                type="button"
                tabIndex={-1}
                aria-current={at === props.at}
                onClick={() => props.onGo(at)}
              >
                {after.san}
              </button>
              {remark && <span class="remark">{remark}</span>}
            </li>
          )
        );
      })}
    </ol>
  );
}

/** The squares of the last move, and a king in check. */
export function marksOf({ after, check }: Diagram): Mark[] {
  const moved = after ? [after.uci.slice(0, 2), after.uci.slice(2, 4)] : [];
  const marks = moved.map((square) => ({ square, class: "moved" }));
  return check ? [...marks, { square: check, class: "check" }] : marks;
}
