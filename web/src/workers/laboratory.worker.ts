// The laboratory's WebAssembly. Every call says all that it needs, so that a fresh worker can take
// over from one that was stopped.

import { expose } from "comlink";
import init, * as wasm from "../wasm/laboratory";

/** Keeps the last thing that was made, for as long as the same is asked for. */
function lastMade<Request, Made extends { free(): void }>(
  make: (request: Request) => Made,
): (request: Request) => Made {
  let kept: { key: string; made: Made } | undefined;
  return (request) => {
    const key = JSON.stringify(request);
    if (kept?.key !== key) {
      const made = make(request);
      kept?.made.free();
      kept = { key, made };
    }
    return kept.made;
  };
}

const loaded = lastMade((request: wasm.ProgramRequest) => new wasm.Loaded(request));
const findings = lastMade((request: wasm.StudyRequest) => wasm.study(request));
let stepper: wasm.Stepper | undefined;

const api = {
  async load(): Promise<void> {
    await init();
  },
  catalogue: () => ({
    models: wasm.models(),
    methods: wasm.methods(),
    positions: wasm.samplePositions(),
  }),
  compileEngine(settings: string): { image: Uint8Array; map: string } {
    const compiled = wasm.compileEngine(settings);
    const { image, map } = compiled;
    compiled.free();
    return { image, map };
  },

  walk: (request: wasm.WalkRequest) => (stepper ??= new wasm.Stepper()).walk(request),
  compare: (request: wasm.CompareRequest) => wasm.compare(request),
  race: (request: wasm.RaceRequest) => wasm.race(request),

  readSource: (name: string, bytes: Uint8Array) => wasm.readSource(name, bytes),
  compile(request: wasm.ProgramRequest) {
    const program = loaded(request);
    return { remarks: program.remarks(), listing: program.listing(), routines: program.routines() };
  },
  run: (request: wasm.ProgramRequest, lines: string[], isEnded: boolean) =>
    loaded(request).run(lines, isEnded),
  trace: (request: wasm.ProgramRequest, window: wasm.TraceRequest, lines: string[]) =>
    loaded(request).trace(window, lines),

  study: (request: wasm.StudyRequest) => ({
    models: wasm.models(),
    claims: findings(request).claims(),
    overview: findings(request).overview(),
  }),
  finding: (request: wasm.StudyRequest, choice: wasm.Choice) => findings(request).finding(choice),
  repeat: (request: wasm.StudyRequest, choice: wasm.Choice, search: number) =>
    wasm.repeat(findings(request), choice, search),
};

export type LaboratoryApi = typeof api;
export type StudyApi = Pick<LaboratoryApi, "load" | "study" | "finding">;
export type Catalogue = ReturnType<LaboratoryApi["catalogue"]>;

expose(api);
