import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { JobStatus } from "../parts/status";
import type { Choice, Repetition as Repeated, RunSummary, StudyRequest } from "../wasm/laboratory";
import { useLaboratory } from "../workers/useLaboratory";

/** Makes the published searches of a reading again, and holds each against its record. */
export function Repetition({
  request,
  choice,
  run,
}: {
  request: StudyRequest;
  choice: Choice;
  run: RunSummary;
}): VNode {
  const [laboratory, state] = useLaboratory();
  const [done, setDone] = useState<Repeated[]>([]);

  const repeat = (count: number): void => {
    laboratory.start("Searching", async (remote, show) => {
      for (let search = done.length; search < count; search++) {
        const repeated = await remote.repeat(request, choice, search);
        show(() => setDone((earlier) => [...earlier, repeated]));
      }
    });
  };
  const isIdle = !state.progress && done.length < run.searches;
  const progress = state.progress && { ...state.progress, done: done.length, total: run.searches };

  return (
    <section class="stack inset" aria-label="Rerun the measurement">
      <h3>Rerun the measurement here</h3>
      <p>
        The first reading above rests on {run.searches} searches by <code>{run.command}</code>. The
        simulators are deterministic, so each should come out in this browser just as it was
        published.
      </p>
      <div class="row">
        <button type="button" disabled={!isIdle} onClick={() => repeat(done.length + 1)}>
          Rerun {done.length > 0 ? "the next" : "one"} search
        </button>
        <button type="button" disabled={!isIdle} onClick={() => repeat(run.searches)}>
          Rerun all {run.searches}
        </button>
      </div>
      <JobStatus state={{ ...state, progress }} onStop={() => laboratory.stop()} />
      {done.length > 0 && (
        <div class="scrolling" tabIndex={0}>
          <table>
            <thead>
              <tr>
                <th>Position</th>
                <th class="number">Nodes, published</th>
                <th class="number">Nodes, here</th>
                <th class="number">Simulated time</th>
                <th class="number">Nodes a second</th>
                <th>Every count</th>
              </tr>
            </thead>
            <tbody>
              {done.map(({ position, recorded, here, isSame }, index) => (
                <tr key={index}>
                  <td title={position}>{index + 1}</td>
                  <td class="number">{recorded.nodes}</td>
                  <td class="number">{here.nodes}</td>
                  <td class="number">{here.time}</td>
                  <td class="number">{here.rate}</td>
                  <td>{isSame ? "the same" : <strong>differs</strong>}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </section>
  );
}
