import type { VNode } from "preact";
import * as v from "valibot";
import { Count, Select, type Option } from "../parts/fields";
import { machineOption } from "../parts/switches";
import type { EngineChoice, Player } from "../wasm/play";

export const PlayerSchema = v.object({ engine: v.string(), machine: v.string(), cpus: v.number() });

/** The engine, the machine and the processors of one side. With `person`, it may have none. */
export function PlayerFields(props: {
  label: string;
  engines: EngineChoice[];
  person?: string;
  value?: Player;
  onChange: (value?: Player) => void;
}): VNode {
  const { engines, value } = props;
  const engine = engines.find((it) => it.name === value?.engine);
  const machine = engine?.machines.find((it) => it.name === value?.machine);

  /** Keeps as much of the present choice as the new one allows. */
  const choose = (engineName: string, machineName?: string): void => {
    const next = engines.find((it) => it.name === engineName);
    const named = (name?: string) => next?.machines.find((it) => it.name === name);
    const on = named(machineName) ?? named(next?.usualMachine);
    const cpus = on?.name === machineName ? Math.min(value?.cpus ?? 1, on?.mostCpus ?? 1) : 1;
    props.onChange(on && { engine: engineName, machine: on.name, cpus });
  };

  const options = engines.map((it): Option => [it.name, it.title]);
  return (
    <div class="row" role="group" aria-label={props.label}>
      <Select
        label={props.label}
        value={value?.engine ?? ""}
        options={props.person ? [["", props.person], ...options] : options}
        onChange={(name) => choose(name, value?.machine)}
      />
      {value && engine && (
        <>
          <Select
            label="Machine"
            value={value.machine}
            options={engine.machines.map(machineOption)}
            onChange={(name) => choose(value.engine, name)}
          />
          <Count
            label="Processors"
            value={value.cpus}
            most={machine?.mostCpus ?? 1}
            onChange={(cpus) => props.onChange({ ...value, cpus })}
          />
        </>
      )}
    </div>
  );
}
