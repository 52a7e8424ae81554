import type { VNode } from "preact";
import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Timeline, TimelineRow } from "../wasm/laboratory";
import { axisOver, placeOf, rules, type Axis } from "./axis";
import { BankRows } from "./BankRows";
import { Blocks, lookOf, percent } from "./Blocks";
import { Explanation } from "./Explanation";
import { useAxis } from "./useAxis";

const ROW_PIXELS = 22;

interface TimelineProps {
  timeline: Timeline;
  selected: number;
  onSelect: (row: number) => void;
  /** The most rows in view at once. Only those are drawn. */
  height: number;
}

/** A row for each instruction, on an axis that can be zoomed and panned. */
export function TimelineView({ timeline, selected, onSelect, ...props }: TimelineProps): VNode {
  const { rows } = timeline;
  const height = Math.min(props.height, rows.length);
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const [first, setFirst] = useState(0);
  const inView = rows.slice(first, first + height + 1);
  const row = rows[selected];

  const whole = useMemo(() => axisOver(rows.flatMap((it) => it.blocks)), [rows]);
  const hasCpus = useMemo(() => rows.some((it) => it.cpu > 0), [rows]);
  const control = useAxis(axisOver(inView.flatMap((it) => it.blocks)), whole, row?.issued ?? 0);
  const { axis } = control;

  const reveal = useRef(control.reveal);
  reveal.current = control.reveal;
  useLayoutEffect(() => {
    const list = box.current;
    if (!list) return;
    const place = selected - list.scrollTop / ROW_PIXELS;
    if (place < 0 || place > height - 1)
      list.scrollTop = (selected - Math.floor(height / 3)) * ROW_PIXELS;
    setFirst(Math.floor(list.scrollTop / ROW_PIXELS));
    reveal.current(rows[selected]?.issued ?? 0);
  }, [rows, selected, height]);

  const select = (to: number) => () => onSelect(Math.min(Math.max(to, 0), rows.length - 1));
  const byKey: Record<string, (() => void) | undefined> = {
    ArrowUp: select(selected - 1),
    ArrowDown: select(selected + 1),
    PageUp: select(selected - height),
    PageDown: select(selected + height),
    Home: select(0),
    End: select(rows.length),
    ArrowLeft: () => control.pan(-0.25),
    ArrowRight: () => control.pan(0.25),
    "+": () => control.zoom(2),
    "-": () => control.zoom(0.5),
    "0": control.fit,
  };
  const tool = (key: string, sign: string, name: string): VNode => (
    <button
      type="button"
      class="step"
      aria-label={name}
      title={`${name} (${key})`}
      onClick={byKey[key]}
    >
      {sign}
    </button>
  );

  return (
    <section class="timeline" aria-label="Timeline">
      <div class="row apart">
        <h2>Timeline</h2>
        <div class="row">
          {tool("ArrowLeft", "←", "Pan earlier")}
          {tool("ArrowRight", "→", "Pan later")}
          {tool("-", "−", "Zoom out")}
          {tool("+", "+", "Zoom in")}
          <button type="button" aria-pressed={control.isFitted} onClick={control.fit}>
            Fit
          </button>
        </div>
      </div>
      <div class="chart" {...control.gestures}>
        <div class="ruler line">
          <span class="faint">{timeline.unit}</span>
          <div class="bars">
            {rules(axis).map((tick) => (
              <span key={tick} style={{ left: percent(placeOf(axis, tick)) }}>
                {tick}
              </span>
            ))}
          </div>
        </div>
        <div
          ref={box}
          class="rows"
          role="listbox"
          aria-label="Instructions"
          aria-activedescendant={`${id}-${selected}`}
          tabIndex={0}
          style={{ height: `${height * ROW_PIXELS}px` }}
          onScroll={(it) => setFirst(Math.floor(it.currentTarget.scrollTop / ROW_PIXELS))}
          onKeyDown={(event) => {
            const action = event.ctrlKey || event.metaKey ? undefined : byKey[event.key];
            if (action) event.preventDefault();
            action?.();
          }}
        >
          <div
            style={{
              height: `${rows.length * ROW_PIXELS}px`,
              paddingTop: `${first * ROW_PIXELS}px`,
            }}
          >
            {inView.map((it, offset) => (
              <div
                key={first + offset}
                id={`${id}-${first + offset}`}
                class="line"
                role="option"
                aria-selected={first + offset === selected}
                data-blamed={row?.waits.some((wait) => wait.blamed === first + offset)}
                onClick={select(first + offset)}
              >
                <Line row={it} axis={axis} hasCpus={hasCpus} />
              </div>
            ))}
          </div>
        </div>
        {timeline.banks.length > 0 && <BankRows banks={timeline.banks} axis={axis} />}
      </div>
      {row && <Explanation timeline={timeline} row={row} onSelect={onSelect} />}
      <p class="legend">
        {timeline.legend.map((block) => (
          <span key={block.hint}>
            <i style={lookOf(block)} />
            {block.hint}
          </span>
        ))}
        {rows.some((it) => it.chainStart !== undefined) && <span>◇ chain starts</span>}
      </p>
      <pre class="summary">{timeline.summary.join("\n")}</pre>
    </section>
  );
}

function Line({ row, axis, hasCpus }: { row: TimelineRow; axis: Axis; hasCpus: boolean }): VNode {
  return (
    <>
      <span title={row.sourceText}>
        <span class="faint number">{hasCpus ? `CPU ${row.cpu}` : row.line}</span>
        {row.instruction}
      </span>
      <div class="bars">
        <Blocks blocks={row.blocks} axis={axis} />
        {row.chainStart !== undefined && (
          <b title="The chain starts" style={{ left: percent(placeOf(axis, row.chainStart)) }} />
        )}
      </div>
    </>
  );
}
