import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { MoveList, marksOf } from "../chess/MoveList";
import { ControlField, SpeedField } from "../chess/pace";
import { PlayerFields } from "../chess/PlayerFields";
import { Machine } from "../machine/Machine";
import { Board, arrowOf } from "../parts/Board";
import type { Option } from "../parts/fields";
import { JobStatus, Problem } from "../parts/status";
import { Stepper } from "../parts/Stepper";
import { games } from "../play/savedGame";
import { NOT_SAVED } from "../storage/useWork";
import type { EngineChoice, Entry, Player } from "../wasm/play";
import type { TableHandle } from "../workers/useTable";
import { useEnquiry } from "./useEnquiry";

const TOURNAMENT_MOVE = "3m/move";
const SHORT_MOVE = "5s/move";
const CONTROLS: Option[] = [
  [SHORT_MOVE, "5 seconds"],
  ["30s/move", "30 seconds"],
  [TOURNAMENT_MOVE, "3 minutes, as in a tournament"],
];
const OSTRICH: Player = { engine: "ostrich", machine: "supernova", cpus: 1 };

interface ReplayProps {
  table: TableHandle;
  engines: EngineChoice[];
  index: number;
  entry: Entry;
  at: number;
  onGo: (at: number) => void;
}

/** One game, with an engine's choice in each position that is stepped to. */
export function Replay({
  table,
  engines,
  index,
  entry,
  onGo,
  ...props
}: ReplayProps): VNode | null {
  const { remote, compilation } = table;
  const [player, setPlayer] = useState(entry.player ?? OSTRICH);
  // A browser simulates a Nova's tournament move in a moment, and a Cray's in a minute or more.
  const isForCray = engines.some((it) => it.name === player.engine && it.isForCray);
  const [chosenControl, setControl] = useState<string>();
  const [speed, setSpeed] = useState(0);
  const [problem, setProblem] = useState<string>();
  useEffect(() => void remote.setSpeed(speed), [remote, speed]);

  const last = entry.diagrams.length - 1;
  const at = Math.min(props.at, last);
  const [diagram, played] = [entry.diagrams[at], entry.diagrams[at + 1]?.after];
  const control = chosenControl ?? (isForCray ? SHORT_MOVE : TOURNAMENT_MOVE);
  const enquiry = useEnquiry(table, { index, at, player, control }, diagram);
  if (!diagram) return null;

  const { sight, answers } = enquiry;
  const answer = sight?.answer;
  const missedWin = entry.missedWins.find(([ply]) => ply === at)?.[1];
  const isOwnTurn = (ply: number): boolean =>
    ply > at && ply < last && entry.sides.some((side) => side === entry.diagrams[ply]?.turn);
  const nextOwn = entry.diagrams.findIndex((_, ply) => isOwnTurn(ply));
  const remarkOn = (ply: number): string | undefined => {
    const [chosen, made] = [answers.get(ply - 1)?.answer, entry.diagrams[ply]?.after];
    return chosen && (chosen.uci === made?.uci ? "✓" : `(${chosen.san})`);
  };
  const playOn = async (): Promise<void> => {
    const pgn = await remote.opening(index, at);
    games.take();
    if (games.save({ title: "From a period game", pgn, opponent: player, speed: 1 }, false)) {
      location.assign("index.html");
    } else setProblem(NOT_SAVED);
  };

  return (
    <div class="table">
      <div class="board-side">
        <Board
          fen={diagram.fen}
          orientation={entry.sides[0]}
          marks={marksOf(diagram)}
          arrows={[
            ...(answer && answer.uci !== played?.uci ? [arrowOf(answer.uci, "secondary")] : []),
            ...(played ? [arrowOf(played.uci)] : []),
          ]}
        />
        <Stepper noun="position" at={at} last={last} onGo={onGo}>
          {nextOwn > 0 && (
            <button type="button" onClick={() => onGo(nextOwn)}>
              The program's next move
            </button>
          )}
        </Stepper>
        <dl class="verdicts" aria-live="polite">
          <dt class="played">In the game</dt>
          <dd>
            {played ? `${played.label} ${played.san}` : entry.result || "No move is recorded"}
          </dd>
          <dt class="chosen">The reconstruction</dt>
          <dd>
            {answer ? answer.san : enquiry.isSearching ? "Searching…" : "No move"}
            {answer && answer.uci === played?.uci && ", the same"}
          </dd>
          {missedWin && (
            <>
              <dt>The win that was missed</dt>
              <dd>{missedWin}</dd>
            </>
          )}
        </dl>
      </div>
      <div class="machine-side">
        <PlayerFields
          label="Engine"
          engines={engines}
          value={player}
          onChange={(it) => setPlayer(it ?? OSTRICH)}
        />
        <div class="row">
          <ControlField
            label="Time for a move"
            usual={CONTROLS}
            value={control}
            onChange={setControl}
          />
          <SpeedField value={speed} onChange={setSpeed} />
          <button type="button" disabled={!enquiry.isSearching} onClick={enquiry.cutShort}>
            Move now
          </button>
        </div>
        <JobStatus
          state={compilation.state}
          onStop={compilation.stop}
          onRetry={compilation.retry}
        />
        <Problem text={enquiry.problem ?? problem} />
        {sight && <Machine sight={sight} speed={speed} pace={enquiry.pace} />}
        <MoveList
          diagrams={entry.diagrams}
          at={at + 1}
          onGo={(ply) => onGo(ply - 1)}
          remarkOn={remarkOn}
        />
        <div class="row">
          {entry.missedWins.map(([ply]) => (
            <button key={ply} type="button" onClick={() => onGo(ply)}>
              Missed win at move {Math.floor(ply / 2) + 1}
            </button>
          ))}
          <button type="button" disabled={diagram.isOver} onClick={() => void playOn()}>
            Play on from here
          </button>
        </div>
      </div>
    </div>
  );
}
