import type { VNode } from "preact";
import type { Timeline, TimelineRow } from "../wasm/laboratory";

/** What one instruction did, and each of its waits in a sentence. */
export function Explanation(props: {
  timeline: Timeline;
  row: TimelineRow;
  onSelect: (row: number) => void;
}): VNode {
  const { row, timeline } = props;
  const elements = row.elements === undefined ? "" : ` It has ${row.elements} elements.`;
  const chain = row.chainStart === undefined ? "" : `, chains at ${row.chainStart}`;
  return (
    <div class="explanation" role="status" aria-label="The selected instruction">
      <p>
        <code>{row.instruction}</code> issues after {row.issued} {timeline.unit}
        {chain}, and finishes at {row.finished}.{elements}
        {row.waits.length === 0 && " It waits for nothing."}
      </p>
      {row.waits.map(({ colour, reason, blamed }) => (
        <p key={reason}>
          <i style={{ background: colour }} />
          {/* The sentence has each instruction between backquotes. */}
          {reason
            .split("`")
            .map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}{" "}
          {blamed !== undefined && (
            <button type="button" class="quiet" onClick={() => props.onSelect(blamed)}>
              Go to it
            </button>
          )}
        </p>
      ))}
    </div>
  );
}
