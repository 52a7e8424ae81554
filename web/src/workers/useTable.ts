import type { Remote } from "comlink";
import { useCallback, useEffect, useMemo, useState } from "preact/hooks";
import type { EngineChoice, GameView } from "../wasm/play";
import { connect, messageOf } from "./connection";
import type { News, PlayApi } from "./play.worker";
import type { Update } from "./table";
import { useLaboratory, type JobState } from "./useLaboratory";

export interface TableHandle {
  remote: Remote<PlayApi>;
  /** Absent until the worker has loaded. */
  engines?: EngineChoice[];
  view?: GameView;
  update?: Update;
  /** Why the game cannot go on. */
  failure?: string;
  compilation: { state: JobState; stop: () => void; retry: () => void };
}

/** The worker that plays. An engine that has no image for its machine is compiled when it must move. */
export function useTable(): TableHandle {
  const [engines, setEngines] = useState<EngineChoice[]>();
  const [news, setNews] = useState<{ view?: GameView; update?: Update }>({});
  const [failure, setFailure] = useState<string>();

  const remote = useMemo(() => {
    const worker = new Worker(new URL("play.worker.ts", import.meta.url), { type: "module" });
    worker.addEventListener("message", ({ data }: MessageEvent<News>) => {
      const { update, failure } = data;
      if (update) setNews((last) => ({ view: update.view ?? last.view, update }));
      if (failure ?? update?.view) setFailure(failure);
    });
    const { remote, loaded } = connect(worker, (it: Remote<PlayApi>) => it.load());
    loaded.then(setEngines, (error: unknown) => setFailure(messageOf(error)));
    return remote;
  }, []);

  const [laboratory, state] = useLaboratory();
  const uncompiled = news.update?.uncompiled;
  // Two engines may wait in turn with the same settings, so each change of the game asks again.
  const waiting = uncompiled && news.view;
  const retry = useCallback(() => {
    if (!uncompiled || !waiting) return;
    laboratory.start("Compiling the engine", async (compiler, show) => {
      const { image, map } = await compiler.compileEngine(uncompiled);
      show(() => void remote.install(uncompiled, image, map));
    });
  }, [laboratory, remote, uncompiled, waiting]);
  useEffect(retry, [retry]);

  const compilation = { state: uncompiled ? state : {}, stop: () => laboratory.stop(), retry };
  return { remote, engines, ...news, failure, compilation };
}
