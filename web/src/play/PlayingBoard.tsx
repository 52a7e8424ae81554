import type { Side } from "gchessboard";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { marksOf } from "../chess/MoveList";
import { Board } from "../parts/Board";
import { Form, TextField } from "../parts/fields";
import { Problem } from "../parts/status";
import type { GameView } from "../wasm/play";
import { messageOf } from "../workers/connection";

const PROMOTIONS = { q: "Queen", r: "Rook", b: "Bishop", n: "Knight" };

/** The board at one position of the game, with the ways to make a move on it. */
export function PlayingBoard(props: {
  view: GameView;
  at: number;
  isPaused: boolean;
  orientation: Side;
  play: (move: string) => Promise<void>;
  /** What goes directly under the board. */
  children: ComponentChildren;
}): VNode | null {
  const { view, at } = props;
  const [typed, setTyped] = useState("");
  const [refusal, setRefusal] = useState<{ view: GameView; text: string }>();
  /** The squares of a pawn's move whose new piece has yet to be chosen. */
  const [promoting, setPromoting] = useState<string>();
  const isLive = at === view.diagrams.length - 1 && promoting === undefined;
  const legal = useMemo(() => (isLive ? view.legalMoves : []), [isLive, view]);

  const play = async (move: string): Promise<void> => {
    try {
      await props.play(move);
      setTyped("");
    } catch (error) {
      setRefusal({ view, text: `${messageOf(error)}.` });
    }
    setPromoting(undefined);
  };
  const onMove = (from: string, to: string): void => {
    if (legal.includes(from + to)) void play(from + to);
    else setPromoting(from + to);
  };

  const diagram = view.diagrams[at];
  if (!diagram) return null;
  return (
    <>
      <Board
        fen={diagram.fen}
        orientation={props.orientation}
        marks={marksOf(diagram)}
        moves={{ side: diagram.turn, legal, onMove }}
      />
      {promoting && (
        <Promotion
          onChoose={(piece) => void play(promoting + piece)}
          onCancel={() => setPromoting(undefined)}
        />
      )}
      {props.children}
      <div class="row apart">
        <p class="turn" role="status">
          {describeTurn(view, props.isPaused)}
        </p>
        <Form onSubmit={() => void play(typed)} class="row typed">
          <TextField
            label="Type a move"
            placeholder="e4, Nf3, e2e4"
            isCode
            value={typed}
            onChange={setTyped}
          />
          <button type="submit">Play</button>
        </Form>
      </div>
      <Problem text={refusal?.view === view ? refusal.text : undefined} />
    </>
  );
}

function describeTurn({ diagrams, outcome, mover, ...view }: GameView, isPaused: boolean): string {
  const { after, check } = diagrams.at(-1) ?? {};
  const played = after ? `${after.label} ${after.san}. ` : "";
  if (!mover) return played + (outcome ?? "");
  if (isPaused) return `${played}The game is paused.`;
  const side = mover === "white" ? "White" : "Black";
  if (view[mover].player) return `${played}${side} is thinking.`;
  return `${played}Your move, with ${side}${check ? ", in check" : ""}.`;
}

function Promotion(props: { onChoose: (piece: string) => void; onCancel: () => void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label="Promotion" onClose={props.onCancel}>
      <h2>Promote to</h2>
      <div class="row">
        {Object.entries(PROMOTIONS).map(([letter, name]) => (
          <button key={letter} type="button" onClick={() => props.onChoose(letter)}>
            {name}
          </button>
        ))}
        <button type="button" class="quiet" onClick={props.onCancel}>
          Cancel
        </button>
      </div>
    </dialog>
  );
}
