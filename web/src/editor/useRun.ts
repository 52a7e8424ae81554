import { useEffect, useRef, useState } from "preact/hooks";
import type { Race, RunView, Timeline } from "../wasm/laboratory";
import { messageOf, isTrap } from "../workers/connection";
import type { Printed } from "../workers/reports";
import type { Laboratory } from "../workers/useLaboratory";
import { fileNameOf, type Program } from "./program";

/** What has been typed at the guest. */
export interface Keys {
  lines: string[];
  isEnded: boolean;
}

/** All that has come of the last run, so far. */
export interface Results {
  /** The program as it was run. */
  program: Program;
  keys: Keys;
  compiled?: { remarks: string[]; listing: string; routines: string[] };
  run?: RunView;
  timeline?: Timeline;
  /** Why there is no timeline. */
  untraced?: string;
  race?: Race;
}

export interface Runner {
  results?: Results;
  printed: readonly Printed[];
  start: (program: Program, keys?: Keys) => void;
}

/** Runs and traces a program, or checks and races a method. */
export function useRun(laboratory: Laboratory): Runner {
  const [results, setResults] = useState<Results>();
  const [printed, setPrinted] = useState<readonly Printed[]>([]);
  // A guest may print thousands of times between two frames.
  const paper = useRef<{ pieces: Printed[]; frame?: number }>({ pieces: [] });
  useEffect(() => () => cancelAnimationFrame(paper.current.frame ?? 0), []);

  const print = (piece: Printed): void => {
    const { pieces } = paper.current;
    const last = pieces.at(-1);
    if (last?.isTyped === piece.isTyped)
      pieces[pieces.length - 1] = { ...last, text: last.text + piece.text };
    else pieces.push(piece);
    paper.current.frame ??= requestAnimationFrame(() => {
      paper.current.frame = undefined;
      setPrinted([...paper.current.pieces]);
    });
  };

  const start = (program: Program, keys: Keys = { lines: [], isEnded: false }): void => {
    const { text, machine, switches, cpus, checks, routine, skip, banks } = program;
    const file = { name: fileNameOf(program), text, machine, switches };
    const request = { ...file, cpus, checks };
    paper.current.pieces = [];
    if (keys.lines.length === 0) setPrinted([]);
    setResults({ program, keys });
    laboratory.start(
      "Starting",
      async (remote, show) => {
        const add = (part: Partial<Results>): void =>
          show(() => setResults((last) => last && { ...last, ...part }));
        if (program.isMethod) {
          add({ race: await remote.race(file) });
          return;
        }
        add({ compiled: await remote.compile(request) });
        add({ run: await remote.run(request, keys.lines, keys.isEnded) });
        try {
          add({ timeline: await remote.trace(request, { routine, skip, banks }, keys.lines) });
        } catch (error) {
          if (isTrap(error)) throw error;
          add({ untraced: messageOf(error) });
        }
      },
      print,
    );
  };

  return { results, printed, start };
}
