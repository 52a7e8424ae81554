import * as v from "valibot";
import type { ClaimView } from "../wasm/laboratory";

/** A claim, and the reader's answer to each question that its source leaves open, or a blank. */
const ReadingSchema = v.object({ id: v.string(), answers: v.array(v.string()) });

/** A reader's own figure, as typed. It is for the program of the claim `like`. */
const FigureSchema = v.object({
  like: v.string(),
  model: v.string(),
  processors: v.string(),
  year: v.string(),
  nodes: v.string(),
  seconds: v.string(),
  source: v.string(),
});

export const EnquirySchema = v.object({ reading: ReadingSchema, figure: v.optional(FigureSchema) });

export type Reading = v.InferOutput<typeof ReadingSchema>;
export type Figure = v.InferOutput<typeof FigureSchema>;

export const FIRST_ENQUIRY: v.InferOutput<typeof EnquirySchema> = {
  reading: { id: "L1", answers: [] },
};

export function figureLike(claim: ClaimView): Figure {
  return {
    like: claim.id,
    model: claim.model ?? "",
    processors: String(claim.processors ?? ""),
    year: String(claim.year),
    nodes: String(Math.round(claim.nodesASecond ?? 1000)),
    seconds: "1",
    source: "",
  };
}

/** The figure as a claims file, which `ironmate claims --claims` reads too and is left to judge. */
export function claimsFile(figure: Figure, like: ClaimView, machine: string): string {
  const [nodes, seconds] = [figure.nodes, figure.seconds].map((it) =>
    it.replace(/[,\s](?=\d{3}\b)/g, "").trim(),
  );
  const isSameMachine = figure.model === like.model;
  const claim = {
    id: "Yours",
    program: like.program,
    engine: like.engine,
    year: figure.year,
    machine: isSameMachine ? like.machine : machine,
    model: figure.model,
    ...(isSameMachine && { set: Object.fromEntries(like.set), mips: like.mips }),
    processors: figure.processors || undefined,
    figure: `${figure.nodes} nodes in ${figure.seconds} s`,
    rate: { nodes, seconds },
    source: figure.source.trim() || "Not given",
  };
  return JSON.stringify({ schema: 1, claims: [claim] }, null, 2) + "\n";
}
