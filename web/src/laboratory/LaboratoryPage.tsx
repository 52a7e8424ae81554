import type { VNode } from "preact";
import { useCallback, useEffect, useState } from "preact/hooks";
import { Select, type Option } from "../parts/fields";
import { LinkButton } from "../parts/files";
import { Heading } from "../parts/page";
import { SavedWork } from "../parts/SavedWork";
import { JobStatus, Notes, Problem } from "../parts/status";
import { SwitchFields, machineOption } from "../parts/switches";
import { useWork } from "../storage/useWork";
import type { MethodChoice, MethodName, WalkView } from "../wasm/laboratory";
import type { Catalogue } from "../workers/laboratory.worker";
import { useLaboratory } from "../workers/useLaboratory";
import { Comparison } from "./Comparison";
import { ExperimentSchema, FIRST_EXPERIMENT, type Experiment } from "./experiment";
import { PositionEditor } from "./PositionEditor";
import { Walkthrough } from "./Walkthrough";

const nameOf = ({ isDetector, name }: MethodName): string =>
  `${name} ${isDetector ? "detector" : "generator"}`;

function methodOption({ method, isVector }: MethodChoice): Option {
  return [nameOf(method), `${nameOf(method)} (${isVector ? "vector" : "scalar"})`];
}

export function LaboratoryPage(): VNode {
  const desk = useWork("experiment", ExperimentSchema, FIRST_EXPERIMENT);
  const { method, machine, switches, fen, step } = desk.work;
  const [laboratory, state] = useLaboratory();
  const [catalogue, setCatalogue] = useState<Catalogue>();
  const [walk, setWalk] = useState<WalkView>();

  const run = useCallback(() => {
    laboratory.start("Stepping through the call", async (remote, show) => {
      setCatalogue(await remote.catalogue());
      const view = await remote.walk({ method, machine, switches, fen });
      show(() => setWalk(view));
    });
  }, [laboratory, method, machine, switches, fen]);
  useEffect(run, [run]);

  /** Only a switch leaves the instructions as they were. */
  const change = (part: Partial<Experiment>): void => desk.edit({ ...part, step: undefined });
  const chosen = catalogue?.methods.find((it) => nameOf(it.method) === nameOf(method));
  const crays = catalogue?.models.filter((model) => model.isCray) ?? [];
  return (
    <>
      <Heading title="Vector laboratory">
        Follow one call of a move generator on a Cray, an instruction at a time, with its vector
        registers drawn on the board.
      </Heading>
      <Problem text={desk.problem} />
      {catalogue && (
        <>
          <div class="row">
            <Select
              label="Method"
              value={nameOf(method)}
              options={catalogue.methods.map(methodOption)}
              onChange={(name) =>
                change({
                  method:
                    catalogue.methods.find((it) => nameOf(it.method) === name)?.method ?? method,
                })
              }
            />
            <Select
              label="Machine"
              value={machine}
              options={crays.map(machineOption)}
              onChange={(it) => change({ machine: it })}
            />
            <SwitchFields value={switches} onChange={(it) => desk.edit({ switches: it })} />
            <LinkButton work={desk.work} />
          </div>
          {chosen && (
            <p class="faint">
              {chosen.summary}. {chosen.origin}.
            </p>
          )}
          <PositionEditor
            fen={fen}
            samples={catalogue.positions}
            onChange={(it) => change({ fen: it })}
          />
        </>
      )}
      <JobStatus state={state} onStop={() => laboratory.stop()} onRetry={run} />
      {walk && !state.error && !state.wasStopped && (
        <div aria-busy={state.progress !== undefined}>
          <Notes notes={walk.warnings} />
          <Walkthrough walk={walk} step={step} onStep={(it) => desk.edit({ step: it })} />
        </div>
      )}
      {catalogue && <Comparison crays={crays} experiment={desk.work} />}
      <SavedWork
        label="Earlier experiments"
        shelf={desk.shelf}
        titleOf={(it) => `${nameOf(it.method)} on ${it.machine}`}
        onOpen={desk.open}
      />
    </>
  );
}
