// The engines' WebAssembly, with one game on the table and one file of games to step through.

import { expose } from "comlink";
import init, { Archive, Game, engines } from "../wasm/play";
import type { GameSetup, Occasion, Player } from "../wasm/play";
import { messageOf } from "./connection";
import { Table, type Update } from "./table";

/** What the worker says unasked. */
export interface News {
  update?: Update;
  failure?: string;
}

/** A list of more games than this would be of no use. */
const MOST_LISTED = 2000;

const table = new Table(
  (update) => postMessage({ update } satisfies News),
  (error) => postMessage({ failure: messageOf(error) } satisfies News),
);
let archive: Archive | undefined;

function occasion(): Occasion {
  const [high = 0, low = 0, seed = 0] = crypto.getRandomValues(new Uint32Array(3));
  const id = [high, low].map((half) => half.toString(16).padStart(8, "0")).join("");
  return { date: new Date().toISOString().slice(0, 10), id, seed };
}

function opened(): Archive {
  return (archive ??= Archive.period());
}

const api = {
  async load() {
    await init();
    return engines();
  },

  begin: (setup: GameSetup) => table.seat(new Game(setup, occasion())),
  resume: (name: string, bytes: Uint8Array, opponent: Player) =>
    table.seat(Game.resume(name, bytes, opponent, occasion())),
  clear: () => table.seat(undefined),
  install(settings: string, image: Uint8Array, map: string) {
    table.change((game) => {
      if (game.uncompiled() === settings) game.install(image, map);
    });
  },
  play: (move: string) => table.change((game, seconds) => game.play(move, seconds)),
  undo: () => table.change((game) => game.undo()),
  resign: () => table.change((game) => game.resign()),
  hurry: () => table.hurry(),
  setSpeed: (speed: number) => table.setSpeed(speed),
  setPaused: (isPaused: boolean) => table.setPaused(isPaused),

  /** Opens a file, or else the period games. */
  open(file?: { name: string; bytes: Uint8Array }) {
    const next = file ? Archive.read(file.name, file.bytes) : Archive.period();
    archive?.free();
    archive = next;
    const titles = next.titles(MOST_LISTED + 1);
    const cut = titles.length > MOST_LISTED ? [`Only the first ${MOST_LISTED} are listed.`] : [];
    return { titles: titles.slice(0, MOST_LISTED), warnings: [...next.warnings(), ...cut] };
  },
  entry: (index: number) => opened().entry(index),
  enquire: (index: number, plies: number, player: Player, control: string) =>
    table.seat(opened().enquire(index, plies, player, control)),
  opening: (index: number, plies: number) => opened().opening(index, plies),
};

export type PlayApi = typeof api;

expose(api);
