import type { VNode } from "preact";
import { Checkbox, Count, Select, type Option } from "../parts/fields";
import { SwitchFields, machineOption } from "../parts/switches";
import type { Model } from "../wasm/laboratory";
import { LANGUAGES, type Language, type Program } from "./program";

const MOST_CPUS = 8;

function suits(model: Model, { language, isMethod }: Program): boolean {
  return language === "rs" && !isMethod ? true : model.isCray === (language !== "sr");
}

/** The language of a program, and the machine that it runs on. */
export function Settings(props: {
  program: Program;
  models: Model[];
  onChange: (part: Partial<Program>) => void;
}): VNode {
  const { program, models, onChange } = props;
  const canBeMethod = (language: Language): boolean => language === "rs" || language === "cal";
  const isCray = models.find((it) => it.name === program.machine)?.isCray;

  /** Moves to another family of machine if need be. */
  const recast = (language: Language, wantsMethod: boolean): void => {
    const next = { ...program, language, isMethod: wantsMethod && canBeMethod(language) };
    const fitting = models.filter((model) => suits(model, next));
    const machine = fitting.find((it) => it.name === program.machine) ?? fitting[0];
    onChange({
      ...next,
      machine: machine?.name ?? program.machine,
      banks: program.banks && machine?.isCray === true,
    });
  };

  const options = models.filter((model) => suits(model, program)).map(machineOption);
  return (
    <div class="row">
      <Select
        label="Language"
        value={program.language}
        options={Object.entries(LANGUAGES)}
        onChange={(language) => recast(language as Language, program.isMethod)}
      />
      {canBeMethod(program.language) && (
        <Select
          label="Kind"
          value={String(program.isMethod)}
          options={[
            ["false", "A program"],
            ["true", "A generator or detector"],
          ]}
          onChange={(it) => recast(program.language, it === "true")}
        />
      )}
      <Select
        label="Machine"
        value={program.machine}
        options={
          options.length > 0 ? options : [[program.machine, program.machine] satisfies Option]
        }
        onChange={(machine) =>
          onChange({
            machine,
            banks: program.banks && models.some((it) => it.name === machine && it.isCray),
          })
        }
      />
      {!program.isMethod && (
        <Count
          label="Processors"
          value={program.cpus}
          most={MOST_CPUS}
          onChange={(cpus) => onChange({ cpus })}
        />
      )}
      {isCray && (
        <SwitchFields value={program.switches} onChange={(switches) => onChange({ switches })} />
      )}
      {!program.isMethod && program.language !== "sr" && (
        <Checkbox
          label="Run-time checks"
          value={program.checks}
          onChange={(checks) => onChange({ checks })}
        />
      )}
    </div>
  );
}
