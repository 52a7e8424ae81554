import type { TargetedPointerEvent, TargetedWheelEvent } from "preact";
import { useRef, useState } from "preact/hooks";
import { panned, placeOf, within, zoomed, type Axis } from "./axis";

export interface AxisControl {
  axis: Axis;
  /** Whether it still follows the rows in view. */
  isFitted: boolean;
  zoom: (factor: number) => void;
  pan: (widths: number) => void;
  fit: () => void;
  /** Pans to a tick, unless that is in view. */
  reveal: (tick: number) => void;
  /** For the element that is dragged. Its `.bars` are as wide as the axis. */
  gestures: {
    onPointerDown: (event: TargetedPointerEvent<HTMLElement>) => void;
    onPointerMove: (event: TargetedPointerEvent<HTMLElement>) => void;
    onWheel: (event: TargetedWheelEvent<HTMLElement>) => void;
  };
}

/** A drag of fewer pixels is a click. */
const LEAST_DRAG = 4;

/** An axis that is `fitted` until the reader zooms or pans it. Buttons zoom about the tick `focus`. */
export function useAxis(fitted: Axis, whole: Axis, focus: number): AxisControl {
  const [chosen, setChosen] = useState<Axis>();
  const drag = useRef<{ x: number; axis: Axis }>(undefined);
  const axis = chosen ? within(chosen, whole) : fitted;
  const barsOf = (element: HTMLElement): DOMRect =>
    (element.querySelector(".bars") ?? element).getBoundingClientRect();
  const isInView = (tick: number): boolean => placeOf(axis, tick) >= 0 && placeOf(axis, tick) <= 1;
  return {
    axis,
    isFitted: !chosen,
    zoom: (factor) => setChosen(zoomed(axis, factor, isInView(focus) ? placeOf(axis, focus) : 0.5)),
    pan: (widths) => setChosen(panned(axis, widths)),
    fit: () => setChosen(undefined),
    reveal: (tick) => {
      if (chosen && !isInView(tick)) setChosen({ ...axis, start: tick - axis.length / 4 });
    },
    gestures: {
      onPointerDown: ({ clientX }) => (drag.current = { x: clientX, axis }),
      onPointerMove: ({ buttons, clientX, currentTarget }) => {
        if (buttons !== 1) drag.current = undefined;
        if (!drag.current || Math.abs(drag.current.x - clientX) < LEAST_DRAG) return;
        setChosen(
          panned(drag.current.axis, (drag.current.x - clientX) / barsOf(currentTarget).width),
        );
      },
      // A pinch on a touchpad comes as the wheel with Ctrl.
      onWheel: (event) => {
        const { left, width } = barsOf(event.currentTarget);
        if (event.ctrlKey) {
          const pivot = Math.max((event.clientX - left) / width, 0);
          setChosen(zoomed(axis, 2 ** (-event.deltaY / 100), pivot));
        } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
          setChosen(panned(axis, event.deltaX / width));
        } else return;
        event.preventDefault();
      },
    },
  };
}
