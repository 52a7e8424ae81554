import type { VNode } from "preact";
import type { BlockView } from "../wasm/laboratory";
import { placeOf, type Axis } from "./axis";

export const percent = (fraction: number): string => `${100 * fraction}%`;

/** The blocks of one row that are in view, as `workbench` has laid them out. */
export function Blocks({ blocks, axis }: { blocks: readonly BlockView[]; axis: Axis }): VNode {
  const inView = blocks.filter((it) => it.end > axis.start && it.start < axis.start + axis.length);
  return (
    <>
      {inView.map((block, index) => {
        const left = Math.max(placeOf(axis, block.start), 0);
        const width = Math.min(placeOf(axis, block.end), 1) - left;
        const style = { ...lookOf(block), left: percent(left), width: percent(width) };
        return <i key={index} title={block.hint} style={style} />;
      })}
    </>
  );
}

export function lookOf({ top, height, colour }: BlockView): Record<string, string> {
  return { top: `calc(50% + ${top}px)`, height: `${height}px`, background: colour };
}
