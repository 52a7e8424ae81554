import type { VNode } from "preact";
import type { BankRow, BlockView } from "../wasm/laboratory";
import { placeOf, type Axis } from "./axis";

/** The width of a row, in units of about a pixel. */
const WIDTH = 1000;
/** A gap of one unit tells one reference from the next, unless it is narrower than this. */
const LEAST_PARTED = 4;

/** One path for each CPU's colour, since a long trace has too many references for an element each. */
function pathsOf(blocks: readonly BlockView[], axis: Axis): Map<string, string> {
  const paths = new Map<string, string>();
  let reached = 0;
  for (const { start, end, colour } of blocks) {
    const left = Math.max(Math.floor(WIDTH * placeOf(axis, start)), reached);
    const right = Math.min(Math.ceil(WIDTH * placeOf(axis, end)), WIDTH);
    if (right <= left) continue;
    const width = right - left - Number(right - left >= LEAST_PARTED);
    paths.set(colour, `${paths.get(colour) ?? ""}M${left} 1h${width}v6h-${width}z`);
    reached = right;
  }
  return paths;
}

/** When each bank of memory is busy, and for which CPU. */
export function BankRows({ banks, axis }: { banks: BankRow[]; axis: Axis }): VNode {
  return (
    <div class="bank-rows" role="group" aria-label="Banks" tabIndex={0}>
      {banks.map(({ caption, blocks }) => (
        <div class="line" key={caption}>
          <span>{caption}</span>
          <div class="bars">
            <svg viewBox={`0 0 ${WIDTH} 8`} preserveAspectRatio="none" aria-hidden="true">
              {[...pathsOf(blocks, axis)].map(([colour, path]) => (
                <path key={colour} d={path} fill={colour} />
              ))}
            </svg>
          </div>
        </div>
      ))}
    </div>
  );
}
