import { wrap, type Remote } from "comlink";

/** A worker, and what its `load` gives once its script and its WebAssembly have arrived. */
export interface Connection<Api, Loaded> {
  remote: Remote<Api>;
  loaded: Promise<Loaded>;
}

export function connect<Api, Loaded>(
  worker: Worker,
  load: (remote: Remote<Api>) => Promise<Loaded>,
): Connection<Api, Loaded> {
  const remote = wrap<Api>(worker);
  const loaded = new Promise<Loaded>((resolve, reject) => {
    const fail = (cause: unknown): void =>
      reject(
        new Error(
          "Part of the site could not be loaded. Check the connection, and reload the page.",
          { cause },
        ),
      );
    worker.addEventListener("error", fail);
    load(remote).then(resolve, fail);
  });
  return { remote, loaded };
}

/** What a trap of WebAssembly means, by the name of its error. The worker is unusable after one. */
const TRAPS: Record<string, string | undefined> = {
  RangeError: "This needs more stack or memory than the browser gives. The command line has more.",
  RuntimeError: "The simulator has stopped: it ran out of memory, or met a fault of its own.",
};

export function isTrap(error: unknown): boolean {
  return error instanceof Error && error.name in TRAPS;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? (TRAPS[error.name] ?? error.message) : String(error);
}
