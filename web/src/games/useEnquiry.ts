import { useEffect, useMemo, useState } from "preact/hooks";
import type { Diagram, Player, Sight } from "../wasm/play";
import { messageOf } from "../workers/connection";
import type { TableHandle } from "../workers/useTable";

interface Question {
  /** The game, and the plies of it that have been played. */
  index: number;
  at: number;
  player: Player;
  control: string;
}

export interface Enquiry {
  /** The search of this position, under way or finished. */
  sight?: Sight;
  isSearching: boolean;
  /** Its multiple of period speed, unless it was made earlier. */
  pace?: number;
  /** The finished searches of this game by the same engine, by ply. */
  answers: ReadonlyMap<number, Sight>;
  problem?: string;
  cutShort: () => void;
}

/** Puts each position to a freshly booted engine, once. */
export function useEnquiry(table: TableHandle, question: Question, diagram?: Diagram): Enquiry {
  const { remote, update } = table;
  const { index, at, player, control } = question;
  const series = useMemo(
    () => ({ index, player, control, answers: new Map<number, Sight>() }),
    [index, player, control],
  );
  /** The question that the worker has taken up, which its updates are then about. */
  const [asked, setAsked] = useState<{ series: object; at: number; problem?: string }>();
  const isOpen = diagram !== undefined && !diagram.isOver;

  useEffect(() => {
    if (!isOpen || series.answers.has(at)) return;
    let isCurrent = true;
    const taken = (problem?: string): void => {
      if (isCurrent) setAsked({ series, at, problem });
    };
    remote.enquire(series.index, at, series.player, series.control).then(
      () => taken(),
      (error: unknown) => taken(messageOf(error)),
    );
    return () => {
      isCurrent = false;
      setAsked(undefined);
      void remote.clear();
    };
  }, [remote, series, at, isOpen]);

  const present = asked?.series === series && asked.at === at ? asked : undefined;
  const live =
    present && !present.problem && diagram ? update?.glimpse[diagram.turn].sight : undefined;
  if (live?.answer) series.answers.set(at, live);
  const sight = series.answers.get(at) ?? live;
  // An engine that fails forfeits the game in which it was asked.
  const problem = live && !live.answer ? table.view?.outcome : present?.problem;
  return {
    sight,
    pace: live && update?.pace,
    isSearching: isOpen && !sight?.answer && !problem,
    answers: series.answers,
    problem,
    cutShort: () => void remote.hurry(),
  };
}
