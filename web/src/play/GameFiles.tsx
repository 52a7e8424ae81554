import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Form } from "../parts/fields";
import { DownloadButton, OpenButton } from "../parts/files";
import { SavedWork } from "../parts/SavedWork";
import { Problem } from "../parts/status";
import type { GameView } from "../wasm/play";
import { messageOf } from "../workers/connection";
import { games } from "./savedGame";
import type { GameHandle } from "./useGame";

/** The game going out as PGN or FEN, and others coming in. */
export function GameFiles(props: {
  game: GameHandle;
  view: GameView;
  fen: string;
  onStarted: () => void;
}): VNode {
  const { game, view } = props;
  const [pasted, setPasted] = useState("");
  const [problem, setProblem] = useState<string>();
  const follow = (change: Promise<void>): void => {
    change.then(
      () => {
        setProblem(undefined);
        props.onStarted();
      },
      (error: unknown) => setProblem(messageOf(error)),
    );
  };
  return (
    <>
      <details>
        <summary>PGN and FEN</summary>
        <div class="stack">
          <label class="field wide">
            FEN of this position
            <input
              class="code"
              readOnly
              value={props.fen}
              onFocus={(it) => it.currentTarget.select()}
            />
          </label>
          <label class="field wide">
            PGN of this game
            <textarea class="code" readOnly rows={6} value={view.pgn} />
          </label>
          <div class="row">
            <DownloadButton label="Download PGN" name="ironmate.pgn" contents={view.pgn} />
            <OpenButton
              label="Open a file…"
              onOpen={({ name, bytes }) => follow(game.read(name, bytes))}
              onProblem={setProblem}
            />
          </div>
          <Form
            class="stack"
            onSubmit={() => follow(game.read("Pasted text", new TextEncoder().encode(pasted)))}
          >
            <label class="field wide">
              Paste a game or a position to play on from
              <textarea
                class="code"
                rows={3}
                spellcheck={false}
                value={pasted}
                onInput={(it) => setPasted(it.currentTarget.value)}
              />
            </label>
            <div class="row">
              <button type="submit">Take it up</button>
            </div>
          </Form>
        </div>
      </details>
      <Problem text={problem} />
      <SavedWork
        label="Saved games"
        shelf={games}
        titleOf={({ title }) => title}
        onOpen={(saved, key) => follow(game.reopen(saved, key))}
      />
    </>
  );
}
