import * as v from "valibot";
import { SwitchesSchema } from "../parts/switches";

export const LANGUAGES = {
  cal: "CAL, for a Cray",
  f: "Fortran 77, for a Cray",
  sr: "Nova assembly",
  rs: "Guest Rust",
};

/** A language, by the extension of its files. */
export type Language = keyof typeof LANGUAGES;

export const ProgramSchema = v.object({
  language: v.picklist(Object.keys(LANGUAGES) as Language[]),
  text: v.string(),
  /** Whether it is a move generator or an attack detector, to be checked and raced. */
  isMethod: v.boolean(),
  machine: v.string(),
  switches: SwitchesSchema,
  cpus: v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(64)),
  checks: v.boolean(),
  /** The part of the run that the timeline shows. */
  routine: v.string(),
  skip: v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(1e9)),
  banks: v.boolean(),
});

export type Program = v.InferOutput<typeof ProgramSchema>;

/** What messages call it. */
export function fileNameOf({ isMethod, language }: Program): string {
  return `${isMethod ? "method" : "program"}.${language}`;
}

/** Its first line that says anything. */
export function titleOf(program: Program): string {
  const line = program.text.split("\n").find((it) => /\w/.test(it)) ?? "";
  return `${fileNameOf(program)}: ${line.replace(/^\W+/, "").slice(0, 60)}`;
}
