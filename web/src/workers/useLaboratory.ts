import type { Remote } from "comlink";
import { useEffect, useMemo, useState } from "preact/hooks";
import { connect, isTrap, messageOf } from "./connection";
import type { LaboratoryApi, StudyApi } from "./laboratory.worker";
import type { Printed, Progress, Report } from "./reports";

/** How the latest job stands. */
export interface JobState {
  /** Present while it runs. */
  progress?: Progress;
  error?: string;
  wasStopped?: boolean;
}

/** `show` changes the page, unless the job has been stopped or another has begun. */
type Job<Api> = (laboratory: Remote<Api>, show: (change: () => void) => void) => Promise<void>;

/** What a worker loads, and how. The bundler must see each `new Worker` whole. */
interface Module<Api> {
  loading: string;
  spawn: () => Worker;
  load: (remote: Remote<Api>) => Promise<void>;
}

const COMPILER: Module<LaboratoryApi> = {
  loading: "Loading the compiler and the machines",
  spawn: () => new Worker(new URL("laboratory.worker.ts", import.meta.url), { type: "module" }),
  load: (remote) => remote.load(),
};

const PUBLISHED: Module<StudyApi> = {
  loading: "Loading the published searches",
  spawn: () => new Worker(new URL("claims.worker.ts", import.meta.url), { type: "module" }),
  load: (remote) => remote.load(),
};

const stage = (name: string): Progress => ({ stage: name, done: 0, total: 0 });

/** A worker, which is loaded by the first job and ended by `stop`. */
export class Laboratory<Api = LaboratoryApi> {
  private worker?: Worker;
  private ready?: Promise<{ remote: Remote<Api> }>;
  private latest = 0;
  private onPrinted?: (printed: Printed) => void;

  constructor(
    private readonly module: Module<Api>,
    private readonly announce: (state: JobState) => void,
  ) {}

  start(name: string, job: Job<Api>, onPrinted?: (printed: Printed) => void): void {
    const ticket = ++this.latest;
    const show = (change: () => void): void => {
      if (ticket === this.latest) change();
    };
    this.onPrinted = onPrinted;
    this.announce({ progress: stage(this.ready ? name : this.module.loading) });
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

  private async load(): Promise<{ remote: Remote<Api> }> {
    const worker = this.module.spawn();
    this.worker = worker;
    worker.addEventListener("message", ({ data }: MessageEvent<Report>) => {
      if (this.worker !== worker) return;
      if (data.progress) this.announce({ progress: data.progress });
      if (data.printed) this.onPrinted?.(data.printed);
    });
    const { remote, loaded } = connect(worker, this.module.load);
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

function useModule<Api>(module: Module<Api>): [Laboratory<Api>, JobState] {
  const [state, setState] = useState<JobState>({});
  const laboratory = useMemo(() => new Laboratory(module, setState), [module]);
  useEffect(() => () => laboratory.end(), [laboratory]);
  return [laboratory, state];
}

export const useLaboratory = (): [Laboratory, JobState] => useModule(COMPILER);
export const usePublished = (): [Laboratory<StudyApi>, JobState] => useModule(PUBLISHED);
