import detectorRust from "../../../harness/templates/movegen/detector.rs?raw";
import generatorCal from "../../../harness/templates/movegen/generator.cal?raw";
import generatorRust from "../../../harness/templates/movegen/generator.rs?raw";
import banks from "../../examples/banks.cal?raw";
import chain from "../../examples/chain.cal?raw";
import daxpy from "../../examples/daxpy.f?raw";
import queens from "../../examples/queens.rs?raw";
import roots from "../../examples/roots.f?raw";
import shout from "../../examples/shout.sr?raw";
import vectors from "../../examples/vectors.rs?raw";
import type { Language, Program } from "./program";

export function programIn(language: Language, text: string, settings?: Partial<Program>): Program {
  const machine = language === "sr" ? "supernova" : "xmp48";
  const usual = {
    isMethod: false,
    switches: {},
    cpus: 1,
    checks: true,
    routine: "",
    skip: 0,
    banks: false,
  };
  return { language, text, machine, ...usual, ...settings };
}

export const FIRST_EXAMPLE = programIn("cal", chain);

export const EXAMPLES: Record<string, Program> = {
  "CAL: chaining": FIRST_EXAMPLE,
  "CAL: bank conflicts": programIn("cal", banks, { banks: true }),
  "Fortran: a vectorised loop": programIn("f", daxpy, { checks: false }),
  "Fortran: reading from the console": programIn("f", roots),
  "Nova assembly: the teletype": programIn("sr", shout),
  "Rust on a Nova: eight queens": programIn("rs", queens, { machine: "supernova" }),
  "Rust on a Cray: vectors": programIn("rs", vectors, { routine: "daxpy", checks: false }),
  "Your own move generator, in Rust": programIn("rs", generatorRust, { isMethod: true }),
  "Your own move generator, in CAL": programIn("cal", generatorCal, { isMethod: true }),
  "Your own attack detector, in Rust": programIn("rs", detectorRust, { isMethod: true }),
};
