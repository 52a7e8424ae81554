import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Checkbox, Choices } from "../parts/fields";
import { Report } from "../parts/Report";
import { JobStatus } from "../parts/status";
import { machineOption } from "../parts/switches";
import type { Model } from "../wasm/laboratory";
import { useLaboratory } from "../workers/useLaboratory";
import type { Experiment } from "./experiment";

/** Every method on some machines. It has its own worker, so that stepping goes on meanwhile. */
export function Comparison({
  crays,
  experiment,
}: {
  crays: Model[];
  experiment: Experiment;
}): VNode {
  const [laboratory, state] = useLaboratory();
  const [ticked, setTicked] = useState<string[]>();
  const [positions, setPositions] = useState("sample");
  const [report, setReport] = useState<string>();
  const machines = ticked ?? [experiment.machine];

  const compare = (): void => {
    setReport(undefined);
    const fen = positions === "own" ? experiment.fen : undefined;
    laboratory.start("Comparing", async (remote, show) => {
      const html = await remote.compare({ machines, switches: experiment.switches, fen });
      show(() => setReport(html));
    });
  };

  return (
    <section class="stack part" aria-label="Comparison">
      <h2>Compare methods and machines</h2>
      <p>
        Every generator and detector is timed on each machine, with the switches as they are set
        above. To race one of your own against them, use the <a href="editor.html">editor</a>.
      </p>
      <div class="row" role="group" aria-label="Machines to compare">
        {crays.map((cray) => (
          <Checkbox
            key={cray.name}
            label={machineOption(cray)[1]}
            value={machines.includes(cray.name)}
            onChange={(isOn) =>
              setTicked(isOn ? [...machines, cray.name] : machines.filter((it) => it !== cray.name))
            }
          />
        ))}
      </div>
      <div class="row">
        <Choices
          label="Positions"
          value={positions}
          options={[
            ["sample", "A sample of the period games"],
            ["own", "The one on the board"],
          ]}
          onChange={setPositions}
        />
        <button
          type="button"
          class="primary"
          disabled={state.progress !== undefined}
          onClick={compare}
        >
          Compare
        </button>
      </div>
      <JobStatus state={state} onStop={() => laboratory.stop()} />
      {report && <Report html={report} />}
    </section>
  );
}
