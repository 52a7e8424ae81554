import type { VNode } from "preact";
import * as v from "valibot";
import type { Model, Switches } from "../wasm/laboratory";
import { Select, type Option } from "./fields";

export const SwitchesSchema = v.object({
  chaining: v.optional(v.string()),
  ports: v.optional(v.string()),
  banks: v.optional(v.string()),
});

const SWITCHES: readonly [keyof Switches, string, string[]][] = [
  ["chaining", "Chaining", ["on", "off"]],
  ["ports", "Memory ports", ["1", "2", "3"]],
  ["banks", "Banks", ["8", "16", "32", "64", "128", "256"]],
];

/** The what-ifs of a Cray. */
export function SwitchFields(props: {
  value: Switches;
  onChange: (value: Switches) => void;
}): VNode {
  return (
    <>
      {SWITCHES.map(([name, label, values]) => (
        <Select
          key={name}
          label={label}
          value={props.value[name] ?? ""}
          options={[["", "as built"], ...values.map((it): Option => [it, it])]}
          onChange={(it) => props.onChange({ ...props.value, [name]: it || undefined })}
        />
      ))}
    </>
  );
}

/** A machine's description begins with its name. */
export function machineOption({ name, description }: Pick<Model, "name" | "description">): Option {
  return [name, description.split(/[:,;]/)[0] ?? name];
}
