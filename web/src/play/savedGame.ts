import * as v from "valibot";
import { PlayerSchema } from "../chess/PlayerFields";
import { Shelf } from "../storage/shelf";
import type { Player } from "../wasm/play";

const SavedGameSchema = v.object({
  title: v.string(),
  /** It records the engines, their settings and the clocks. */
  pgn: v.string(),
  /** Who is to play a game that records no engine. */
  opponent: PlayerSchema,
  speed: v.number(),
});

export type SavedGame = v.InferOutput<typeof SavedGameSchema>;

export const games = new Shelf("game", SavedGameSchema);

export const USUAL_OPPONENT: Player = { engine: "ostrich", machine: "supernova", cpus: 8 };
export const USUAL_CONTROL = "5m+3s";
