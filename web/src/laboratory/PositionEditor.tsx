import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Board, SQUARES } from "../parts/Board";
import { Choices, Form, Select, TextField, type Option } from "../parts/fields";
import type { SamplePosition } from "../wasm/laboratory";

/** In a FEN, a run of empty squares is a digit. */
const EMPTY = "1";
const KINDS: Option[] = [
  ["k", "King"],
  ["q", "Queen"],
  ["r", "Rook"],
  ["b", "Bishop"],
  ["n", "Knight"],
  ["p", "Pawn"],
  [EMPTY, "Nothing"],
];
const SIDES: Option[] = [
  ["w", "White"],
  ["b", "Black"],
];

/** The letter on each square, in the order of `SQUARES`, if the FEN has a whole board. */
function lettersOf(fen: string): string[] | undefined {
  const ranks = (fen.trim().split(/\s/)[0] ?? "").replace(/[2-8]/g, (run) =>
    EMPTY.repeat(Number(run)),
  );
  return /^([kqrbnp1]{8}\/){7}[kqrbnp1]{8}$/i.test(ranks)
    ? ranks.replaceAll("/", "").split("")
    : undefined;
}

function placementOf(letters: readonly string[]): string {
  const ranks = letters.join("").match(/.{8}/g) ?? [];
  return ranks.join("/").replace(/1+/g, (run) => String(run.length));
}

/** It only writes a FEN. The worker says whether that is legal. */
export function PositionEditor(props: {
  fen: string;
  samples: SamplePosition[];
  onChange: (fen: string) => void;
}): VNode {
  const { fen, onChange } = props;
  const [typed, setTyped] = useState(fen);
  const [colour, setColour] = useState("w");
  const [kind, setKind] = useState("n");
  useEffect(() => setTyped(fen), [fen]);

  const letters = lettersOf(fen) ?? SQUARES.map(() => EMPTY);
  const turn = fen.trim().split(/\s+/)[1] === "b" ? "b" : "w";
  // Nothing is known of how a position that is set up by hand came about, so it has no castling.
  const setUp = (next: readonly string[], side: string = turn): void =>
    onChange(`${placementOf(next)} ${side} - - 0 1`);
  const piece = colour === "w" ? kind.toUpperCase() : kind;
  const put = (index: number): void =>
    setUp(letters.with(index, letters[index] === piece ? EMPTY : piece));

  return (
    <details>
      <summary>Set up a position</summary>
      <div class="position-editor">
        <div class="overlaid">
          <Board fen={placementOf(letters)} />
          <div class="squares" role="group" aria-label="Squares">
            {SQUARES.map((square, index) => (
              <button key={square} type="button" aria-label={square} onClick={() => put(index)} />
            ))}
          </div>
        </div>
        <div class="stack">
          <Select
            label="A position from the games, or a composed one"
            isWide
            value={props.samples.some((it) => it.fen === fen) ? fen : ""}
            options={[["", "Choose…"], ...props.samples.map((it): Option => [it.fen, it.label])]}
            onChange={(it) => it && onChange(it)}
          />
          <Form onSubmit={() => onChange(typed)}>
            <TextField label="FEN" isWide isCode value={typed} onChange={setTyped} />
            <button type="submit">Set up</button>
          </Form>
          <Choices
            label="Tap a square to put this on it"
            value={kind}
            options={KINDS}
            onChange={setKind}
          />
          <Choices label="Its colour" value={colour} options={SIDES} onChange={setColour} />
          <Choices
            label="To move"
            value={turn}
            options={SIDES}
            onChange={(side) => setUp(letters, side)}
          />
          <div class="row">
            <button
              type="button"
              onClick={() => setUp(letters.map((it) => (it.toLowerCase() === "k" ? it : EMPTY)))}
            >
              Leave only the kings
            </button>
          </div>
        </div>
      </div>
    </details>
  );
}
