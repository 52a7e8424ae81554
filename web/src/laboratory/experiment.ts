import * as v from "valibot";
import { SwitchesSchema } from "../parts/switches";

export const ExperimentSchema = v.object({
  method: v.object({ isDetector: v.boolean(), name: v.string() }),
  machine: v.string(),
  switches: SwitchesSchema,
  fen: v.string(),
  /** The instruction that has been stepped to, unless it is the first of interest. */
  step: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0))),
});

export type Experiment = v.InferOutput<typeof ExperimentSchema>;

export const FIRST_EXPERIMENT: Experiment = {
  method: { isDetector: false, name: "packed" },
  machine: "xmp48",
  switches: {},
  fen: "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
};
