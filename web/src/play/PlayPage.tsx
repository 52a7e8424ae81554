import type { Side } from "gchessboard";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { MoveList } from "../chess/MoveList";
import { SpeedField } from "../chess/pace";
import { Machine } from "../machine/Machine";
import { Heading } from "../parts/page";
import { JobStatus, Notes, Problem, Waiting } from "../parts/status";
import { Stepper } from "../parts/Stepper";
import type { EngineChoice, GameView, Glimpse } from "../wasm/play";
import { GameFiles } from "./GameFiles";
import { NewGame } from "./NewGame";
import { PlayingBoard } from "./PlayingBoard";
import { useGame, type GameHandle } from "./useGame";

const other = (side: Side): Side => (side === "white" ? "black" : "white");

export function PlayPage(): VNode {
  const game = useGame();
  const { engines, view, update, failure } = game;
  return (
    <>
      <Heading title="Play a period chess program">
        It runs instruction by instruction on a simulated Data General Nova or Cray, at the speed of
        the real machine.
      </Heading>
      <Problem
        text={
          failure && view
            ? `${failure}\nThe game is saved. Reload the page to try again, or begin another.`
            : failure
        }
      />
      {engines && view && update ? (
        <Table game={game} engines={engines} view={view} glimpse={update.glimpse} />
      ) : (
        !failure && <Waiting progress={{ stage: "Loading the engines", done: 0, total: 0 }} />
      )}
    </>
  );
}

interface TableProps {
  game: GameHandle;
  engines: EngineChoice[];
  view: GameView;
  glimpse: Glimpse;
}

function Table({ game, engines, view, glimpse }: TableProps): VNode {
  const { remote, compilation } = game;
  const [isFlipped, setFlipped] = useState(false);
  const [isPaused, setPaused] = useState(false);
  /** An earlier position that is being looked at, for as long as the game stands still. */
  const [earlier, setEarlier] = useState<{ view: GameView; at: number }>();
  useEffect(() => void remote.setPaused(isPaused), [remote, isPaused]);

  const last = view.diagrams.length - 1;
  const at = earlier?.view === view ? earlier.at : last;
  const go = (to: number): void => setEarlier({ view, at: to });
  const areBothEngines = Boolean(view.white.player && view.black.player);
  const isEngineToMove = Boolean(view.mover && view[view.mover].player);
  const own: Side = view.white.player && !view.black.player ? "black" : "white";
  const near = isFlipped ? other(own) : own;
  const sights = [view.mover ?? "black", other(view.mover ?? "black")].map(
    (side) => glimpse[side].sight,
  );
  const sight = sights.find((it) => it?.time) ?? sights.find(Boolean);
  const started = (): void => {
    setPaused(false);
    setFlipped(false);
  };

  const clock = (side: Side): VNode => (
    <div class="contestant" data-side={side} data-to-move={view.mover === side}>
      <span>{view[side].name}</span>
      <span class="clock" role="timer" aria-label={`Clock of ${side}`}>
        {glimpse[side].clock}
      </span>
    </div>
  );

  return (
    <div class="table">
      <div class="board-side">
        {clock(other(near))}
        <PlayingBoard
          view={view}
          at={at}
          isPaused={isPaused}
          orientation={near}
          play={(move) => remote.play(move)}
        >
          {clock(near)}
        </PlayingBoard>
        <div class="row">
          <NewGame
            engines={engines}
            view={view}
            begin={(setup) => game.begin(setup).then(started)}
          />
          <button
            type="button"
            disabled={!view.canUndo}
            onClick={() => {
              if (areBothEngines) setPaused(true);
              void remote.setPaused(areBothEngines).then(() => remote.undo());
            }}
          >
            Undo
          </button>
          <button
            type="button"
            disabled={!isEngineToMove || isPaused}
            onClick={() => void remote.hurry()}
          >
            Move now
          </button>
          {areBothEngines ? (
            <button type="button" disabled={!view.mover} onClick={() => setPaused(!isPaused)}>
              {isPaused ? "Go on" : "Pause"}
            </button>
          ) : (
            <button type="button" disabled={!view.mover} onClick={() => void remote.resign()}>
              Resign
            </button>
          )}
          <button type="button" onClick={() => setFlipped(!isFlipped)}>
            Flip
          </button>
        </div>
      </div>
      <div class="machine-side">
        <JobStatus
          state={compilation.state}
          onStop={compilation.stop}
          onRetry={compilation.retry}
        />
        <Problem text={game.problem} />
        <Notes notes={view.notes} />
        {sight && <Machine sight={sight} speed={game.speed} pace={game.update?.pace} />}
        <div class="row apart">
          <Stepper noun="position" at={at} last={last} onGo={go} />
          <SpeedField value={game.speed} onChange={game.setSpeed} />
        </div>
        <MoveList diagrams={view.diagrams} at={at} onGo={go} />
        <GameFiles game={game} view={view} fen={view.diagrams[at]?.fen ?? ""} onStarted={started} />
      </div>
    </div>
  );
}
