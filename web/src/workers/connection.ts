import { wrap, type Remote } from "comlink";

/** A worker, and a promise that fails if its script cannot be loaded. */
export interface Connection<Api> {
  remote: Remote<Api>;
  broken: Promise<never>;
}

export function connect<Api>(worker: Worker): Connection<Api> {
  const broken = new Promise<never>((_, reject) => {
    worker.addEventListener("error", () => {
      reject(
        new Error("Part of the site could not be loaded. Check the connection, and try again."),
      );
    });
  });
  return { remote: wrap<Api>(worker), broken };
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
