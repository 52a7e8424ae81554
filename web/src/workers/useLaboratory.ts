import type { Remote } from "comlink";
import { useEffect, useMemo, useState } from "preact/hooks";
import { connect, isTrap, messageOf } from "./connection";
import type { LaboratoryApi } from "./laboratory.worker";
import type { Printed, Progress, Report } from "./reports";

/** How the latest job stands. */
export interface JobState {
  /** Present while it runs. */
  progress?: Progress;
  error?: string;
  wasStopped?: boolean;
}

/** `show` changes the page, unless the job has been stopped or another has begun. */
type Job = (laboratory: Remote<LaboratoryApi>, show: (change: () => void) => void) => Promise<void>;

const stage = (name: string): Progress => ({ stage: name, done: 0, total: 0 });

/** A worker with the compiler, which is loaded by the first job and ended by `stop`. */
export class Laboratory {
  private worker?: Worker;
  private ready?: Promise<{ remote: Remote<LaboratoryApi> }>;
  private latest = 0;
  private onPrinted?: (printed: Printed) => void;

  constructor(private readonly announce: (state: JobState) => void) {}

  start(name: string, job: Job, onPrinted?: (printed: Printed) => void): void {
    const ticket = ++this.latest;
    const show = (change: () => void): void => {
      if (ticket === this.latest) change();
    };
    this.onPrinted = onPrinted;
    this.announce({ progress: stage(this.ready ? name : "Loading the compiler and the machines") });
    (this.ready ??= this.load())
      .then(({ remote }) => {
        show(() => this.announce({ progress: stage(name) }));
        return ticket === this.latest ? job(remote, show) : undefined;
      })
      .then(
        () => show(() => this.announce({})),
        (error: unknown) => {
          const isLatest = ticket === this.latest;
          if (isTrap(error)) this.end();
          if (isLatest || isTrap(error)) this.announce({ error: messageOf(error) });
        },
      );
  }

  stop(): void {
    this.end();
    this.announce({ wasStopped: true });
  }

  end(): void {
    this.latest++;
    this.worker?.terminate();
    this.worker = this.ready = undefined;
  }

  private async load(): Promise<{ remote: Remote<LaboratoryApi> }> {
    const worker = new Worker(new URL("laboratory.worker.ts", import.meta.url), { type: "module" });
    this.worker = worker;
    worker.addEventListener("message", ({ data }: MessageEvent<Report>) => {
      if (this.worker !== worker) return;
      if (data.progress) this.announce({ progress: data.progress });
      if (data.printed) this.onPrinted?.(data.printed);
    });
    const { remote, loaded } = connect(worker, (it: Remote<LaboratoryApi>) => it.load());
    try {
      await loaded;
    } catch (error) {
      worker.terminate();
      this.worker = this.ready = undefined;
      throw error;
    }
    return { remote };
  }
}

export function useLaboratory(): [Laboratory, JobState] {
  const [state, setState] = useState<JobState>({});
  const laboratory = useMemo(() => new Laboratory(setState), []);
  useEffect(() => () => laboratory.end(), [laboratory]);
  return [laboratory, state];
}
