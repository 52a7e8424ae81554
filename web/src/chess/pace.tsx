import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Select, TextField, type Option } from "../parts/fields";

const SPEEDS: Option[] = [
  ["0.1", "A tenth of period speed"],
  ["1", "Period speed"],
  ["10", "Ten times period speed"],
  ["0", "As fast as possible"],
];

export function SpeedField(props: { value: number; onChange: (speed: number) => void }): VNode {
  return (
    <Select
      label="Speed"
      value={String(props.value)}
      options={SPEEDS}
      onChange={(speed) => props.onChange(Number(speed))}
    />
  );
}

/** A time control as the command line takes it: one of `usual`, or any other. */
export function ControlField(props: {
  label: string;
  usual: readonly Option[];
  value: string;
  onChange: (control: string) => void;
}): VNode {
  const [wantsOwn, setWantsOwn] = useState(false);
  const isOwn = wantsOwn || !props.usual.some(([control]) => control === props.value);
  return (
    <>
      <Select
        label={props.label}
        value={isOwn ? "" : props.value}
        options={[...props.usual, ["", "Another…"]]}
        onChange={(control) => {
          setWantsOwn(control === "");
          if (control) props.onChange(control);
        }}
      />
      {isOwn && (
        <TextField
          label="Such as 40/2h, 10s/move or 4ply"
          isCode
          value={props.value}
          onChange={(control) => {
            setWantsOwn(true);
            props.onChange(control);
          }}
        />
      )}
    </>
  );
}
