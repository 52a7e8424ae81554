import type { VNode } from "preact";
import { Board, arrowOf } from "../parts/Board";
import { Notes } from "../parts/status";
import type { Race } from "../wasm/laboratory";

const isMove = (item: string): boolean => /^([a-h][1-8]){2}$/.test(item);
const isSquare = (item: string): boolean => /^[a-h][1-8]$/.test(item);

/** The first position in which a student's method was wrong. */
export function Mistake({ mistake }: { mistake: Extract<Race, { verdict: "wrong" }> }): VNode {
  const { fen, call, missing, extra, breach, printed } = mistake;
  const drawn = (items: string[], brush: string) =>
    items.filter(isMove).map((it) => arrowOf(it, brush));
  const marked = (items: string[], look: string) =>
    items.filter(isSquare).map((square) => ({ square, class: look }));
  return (
    <section class="stack mistake" aria-label="The mistake">
      <p role="alert">
        <strong>Wrong in this position.</strong> It was asked for {call}.
        {breach && ` It ${breach}.`}
      </p>
      <Board
        fen={fen}
        arrows={[...drawn(missing, "primary"), ...drawn(extra, "secondary")]}
        marks={[...marked(missing, "moved"), ...marked(extra, "member")]}
      />
      <dl class="verdicts">
        <dt class="played">Missing</dt>
        <dd>{missing.join(" ") || "nothing"}</dd>
        <dt class="chosen">Extra</dt>
        <dd>{extra.join(" ") || "nothing"}</dd>
      </dl>
      <Notes notes={printed ? [fen, `It printed:\n${printed}`] : [fen]} />
    </section>
  );
}
