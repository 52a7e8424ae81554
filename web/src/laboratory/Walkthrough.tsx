import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Board } from "../parts/Board";
import { Stepper } from "../parts/Stepper";
import { TimelineView } from "../timeline/TimelineView";
import type { ValueView, WalkView } from "../wasm/laboratory";
import { MEANINGS, arrowsOf, marksOf } from "./drawing";
import { Registers } from "./Registers";
import { SourcePane } from "./SourcePane";

const isVector = (value: ValueView): boolean => value.register.startsWith("V");

/** The values worth stopping at: the vectors, or in scalar code the sets of squares. */
function landmarksOf({ values }: WalkView): ValueView[] {
  const vectors = values.filter(isVector);
  return vectors.length > 0 ? vectors : values.filter((value) => value.contents === "sets");
}

/** One call: the board, the registers, the source and the timeline, all at one instruction. */
export function Walkthrough(props: {
  walk: WalkView;
  step?: number;
  onStep: (step: number) => void;
}): VNode {
  const { walk, onStep } = props;
  const { rows } = walk.timeline;
  const landmarks = landmarksOf(walk);
  const opening = landmarks.find((it) => it.contents === "mask") ?? landmarks[0];
  const step = Math.min(props.step ?? opening?.row ?? 0, rows.length - 1);
  /** The reader's choice of register and lane, which lasts until the next step. */
  const [picked, setPicked] = useState<{
    walk: WalkView;
    step: number;
    register: string;
    lane?: number;
  }>();
  const pick = picked?.walk === walk && picked.step === step ? picked : undefined;

  const values = new Map(walk.values.filter((it) => it.row <= step).map((it) => [it.register, it]));
  const shown = pick ? values.get(pick.register) : landmarks.findLast((it) => it.row <= step);
  const lanes =
    shown?.lanes.filter((_, lane) => pick?.lane === undefined || lane === pick.lane) ?? [];
  const [before, after] = [
    landmarks.findLast((it) => it.row < step),
    landmarks.find((it) => it.row > step),
  ];
  const kind = landmarks.some(isVector) ? "vector" : "set";
  const leap = (to: ValueView | undefined, label: string): VNode => (
    <button
      type="button"
      class={label.startsWith("Next") ? "primary" : undefined}
      aria-disabled={!to}
      onClick={() => to && onStep(to.row)}
    >
      {label} {kind}
    </button>
  );

  return (
    <div class="walkthrough">
      <Stepper noun="instruction" at={step} last={rows.length - 1} onGo={onStep}>
        {leap(before, "Previous")}
        {leap(after, "Next")}
        <input
          type="range"
          aria-label="Instruction"
          min={0}
          max={rows.length - 1}
          value={step}
          onInput={(it) => onStep(it.currentTarget.valueAsNumber)}
        />
        <span class="place">
          {step + 1} of {rows.length}: <code>{rows[step]?.instruction}</code>
        </span>
      </Stepper>
      <div class="drawn">
        <Board
          fen={walk.fen}
          marks={shown && marksOf(shown, lanes)}
          arrows={shown && arrowsOf(shown, lanes)}
        />
        {shown && (
          <section aria-label="The register on the board">
            <p>
              <strong>{shown.register}</strong>, from <code>{rows[shown.row]?.instruction}</code>.{" "}
              {MEANINGS[shown.contents]}
              {shown.lanes.some((lane) => lane.square) &&
                " A ring marks the square that each lane stands for."}
            </p>
            <div class="lane-list" role="group" aria-label="Lanes">
              {shown.lanes.map(({ square, text, isZero }, lane) => (
                <button
                  key={lane}
                  type="button"
                  aria-pressed={lane === pick?.lane}
                  data-zero={isZero}
                  title={`Lane ${lane}: ${text}`}
                  onClick={() =>
                    setPicked({
                      walk,
                      step,
                      register: shown.register,
                      lane: lane === pick?.lane ? undefined : lane,
                    })
                  }
                >
                  <span class="faint">{square ?? lane}</span> {isZero ? "0" : text}
                </button>
              ))}
            </div>
          </section>
        )}
      </div>
      <Registers
        values={values}
        step={step}
        shown={shown?.register}
        onShow={(register) => setPicked({ walk, step, register })}
      />
      <SourcePane file={walk.sources[walk.files[step] ?? -1]} row={rows[step]} />
      <TimelineView timeline={walk.timeline} selected={step} onSelect={onStep} height={9} />
    </div>
  );
}
