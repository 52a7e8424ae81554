import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { ControlField } from "../chess/pace";
import { PlayerFields } from "../chess/PlayerFields";
import { Form, TextField, type Option } from "../parts/fields";
import { Problem } from "../parts/status";
import type { EngineChoice, GameSetup, GameView } from "../wasm/play";
import { messageOf } from "../workers/connection";
import { USUAL_CONTROL } from "./savedGame";

const SIDES = [
  ["white", "White"],
  ["black", "Black"],
] as const;

const CONTROLS: Option[] = [
  ["1s/move", "1 second a move"],
  ["10s/move", "10 seconds a move"],
  [USUAL_CONTROL, "5 minutes, and 3 seconds a move"],
  ["30m", "30 minutes"],
  ["40/2h", "Tournament: 40 moves in 2 hours"],
];

/** The button, and the dialogue that sets a game up. */
export function NewGame(props: {
  engines: EngineChoice[];
  view: GameView;
  begin: (setup: GameSetup) => Promise<void>;
}): VNode {
  const { engines, view } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const [setup, setSetup] = useState<GameSetup>({
    white: undefined,
    black: undefined,
    control: USUAL_CONTROL,
    fen: "",
  });
  const [problem, setProblem] = useState<string>();
  const change = (part: Partial<GameSetup>): void => setSetup({ ...setup, ...part });

  const open = (): void => {
    change({ white: view.white.player, black: view.black.player, fen: "" });
    setProblem(undefined);
    dialog.current?.showModal();
  };
  const begin = (): void => {
    props.begin(setup).then(
      () => dialog.current?.close(),
      (error: unknown) => setProblem(messageOf(error)),
    );
  };

  return (
    <>
      <button type="button" class="primary" onClick={open}>
        New game…
      </button>
      <dialog ref={dialog} aria-label="New game">
        <Form onSubmit={begin} class="stack">
          <h2>New game</h2>
          {SIDES.map(([side, label]) => (
            <PlayerFields
              key={side}
              label={label}
              engines={engines}
              person="You"
              value={setup[side]}
              onChange={(player) => change({ [side]: player })}
            />
          ))}
          <div class="row">
            <button
              type="button"
              onClick={() => change({ white: setup.black, black: setup.white })}
            >
              Swap sides
            </button>
          </div>
          <div class="row">
            <ControlField
              label="Clock"
              usual={CONTROLS}
              value={setup.control}
              onChange={(control) => change({ control })}
            />
          </div>
          <TextField
            label="Start from this FEN"
            placeholder="The initial position"
            isWide
            isCode
            value={setup.fen}
            onChange={(fen) => change({ fen })}
          />
          <p class="faint">
            An engine's clock runs in simulated time. Yours runs in real time, and you do not lose
            when it falls. The present game stays among your saved games.
          </p>
          <Problem text={problem} />
          <div class="row">
            <button type="submit" class="primary">
              Begin
            </button>
            <button type="button" onClick={() => dialog.current?.close()}>
              Cancel
            </button>
          </div>
        </Form>
      </dialog>
    </>
  );
}
