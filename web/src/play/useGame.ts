import { useCallback, useEffect, useLayoutEffect, useState } from "preact/hooks";
import { NOT_SAVED } from "../storage/useWork";
import type { GameSetup, GameView, Player } from "../wasm/play";
import { messageOf } from "../workers/connection";
import { useTable, type TableHandle } from "../workers/useTable";
import { USUAL_CONTROL, USUAL_OPPONENT, games, type SavedGame } from "./savedGame";

export interface GameHandle extends TableHandle {
  speed: number;
  setSpeed: (speed: number) => void;
  /** What has gone wrong with the browser's copy. */
  problem?: string;
  begin: (setup: GameSetup) => Promise<void>;
  read: (name: string, bytes: Uint8Array) => Promise<void>;
  reopen: (saved: SavedGame, key: string) => Promise<void>;
}

const bytesOf = (text: string): Uint8Array => new TextEncoder().encode(text);

function opponentIn(view?: GameView): Player {
  return view?.black.player ?? view?.white.player ?? USUAL_OPPONENT;
}

/** The game on the table. It is saved with each move, and the one before it stays on the shelf. */
export function useGame(): GameHandle {
  const table = useTable();
  const { remote, engines, view } = table;
  const [speed, setSpeed] = useState(1);
  const [problem, setProblem] = useState<string>();
  /** Nothing is saved while one game gives way to another, or it might go in the other's place. */
  const [isChanging, setChanging] = useState(true);

  const change = useCallback(async (seat: () => Promise<void>, key?: string): Promise<void> => {
    setChanging(true);
    try {
      await seat();
      games.take(key);
      setProblem(undefined);
    } finally {
      setChanging(false);
    }
  }, []);

  const begin = useCallback(
    (setup: GameSetup) => change(() => remote.begin(setup)),
    [change, remote],
  );
  const reopen = useCallback(
    (game: SavedGame, key: string) =>
      change(async () => {
        await remote.resume("The saved game", bytesOf(game.pgn), game.opponent);
        setSpeed(game.speed);
      }, key),
    [change, remote],
  );

  useEffect(() => {
    if (!engines) return;
    const first = () =>
      begin({ white: undefined, black: USUAL_OPPONENT, control: USUAL_CONTROL, fen: "" });
    const last = games.reopen();
    const opened = last && games.openKey ? reopen(last, games.openKey) : first();
    opened.catch(async (error: unknown) => {
      await first();
      setProblem(messageOf(error));
    });
  }, [engines, begin, reopen]);

  useEffect(() => {
    if (engines) void remote.setSpeed(speed);
  }, [engines, remote, speed]);

  // Before the move is shown, so that no reload can come between.
  useLayoutEffect(() => {
    if (!view || isChanging) return;
    const plies = view.diagrams.length - 1;
    const title = `${view.white.name} v ${view.black.name}, ${view.outcome ?? `${plies} half-moves`}`;
    const game = { title, pgn: view.pgn, opponent: opponentIn(view), speed };
    if (!games.save(game, plies === 0)) setProblem(NOT_SAVED);
  }, [view, isChanging, speed]);

  const read = (name: string, bytes: Uint8Array) =>
    change(() => remote.resume(name, bytes, opponentIn(view)));
  return { ...table, speed, setSpeed, problem, begin, read, reopen };
}
