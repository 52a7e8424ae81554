import type { VNode } from "preact";
import { SQUARES } from "../parts/Board";
import type { ValueView } from "../wasm/laboratory";
import { squaresOf } from "./drawing";

const numbered = (file: string): string[] => Array.from({ length: 8 }, (_, it) => `${file}${it}`);
const REGISTERS = [...numbered("V"), "VM", ...numbered("S")];

/** A thumbnail of each register, which puts it on the board. */
export function Registers(props: {
  values: ReadonlyMap<string, ValueView>;
  step: number;
  shown?: string;
  onShow: (register: string) => void;
}): VNode {
  return (
    <div class="registers" role="group" aria-label="Registers">
      {REGISTERS.map((name) => {
        const value = props.values.get(name);
        return (
          <button
            key={name}
            type="button"
            disabled={!value}
            aria-pressed={name === props.shown}
            data-written={value?.row === props.step}
            onClick={() => props.onShow(name)}
          >
            <Thumbnail value={value} />
            {name}
          </button>
        );
      })}
    </div>
  );
}

function Thumbnail({ value }: { value?: ValueView }): VNode {
  const pathOf = (squares: ReadonlySet<string | undefined>): string =>
    SQUARES.map((it, index) => (squares.has(it) ? `M${index % 8} ${index >> 3}h1v1h-1z` : "")).join(
      "",
    );
  return (
    <svg viewBox="0 0 8 8" aria-hidden="true">
      {value && <path class="lanes" d={pathOf(new Set(value.lanes.map((lane) => lane.square)))} />}
      {value && <path d={pathOf(squaresOf(value))} />}
    </svg>
  );
}
