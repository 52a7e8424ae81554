/** The stretch of a timeline that is in view, in ticks. */
export interface Axis {
  start: number;
  length: number;
}

const SHORTEST = 8;

export function axisOver(spans: readonly { start: number; end: number }[]): Axis {
  if (spans.length === 0) return { start: 0, length: SHORTEST };
  const start = spans.reduce((least, it) => Math.min(least, it.start), Infinity);
  const end = spans.reduce((most, it) => Math.max(most, it.end), 0);
  return { start, length: Math.max(end - start, SHORTEST) };
}

/** The nearest to `axis` that lies within `whole`. */
export function within(axis: Axis, whole: Axis): Axis {
  const length = Math.min(Math.max(axis.length, SHORTEST), whole.length);
  const latest = whole.start + whole.length - length;
  return { start: Math.min(Math.max(axis.start, whole.start), latest), length };
}

/** `pivot` is the fraction of the width that stays where it is. */
export function zoomed(axis: Axis, factor: number, pivot: number): Axis {
  const length = Math.max(axis.length / factor, SHORTEST);
  return { start: axis.start + (axis.length - length) * pivot, length };
}

export function panned(axis: Axis, widths: number): Axis {
  return { ...axis, start: axis.start + widths * axis.length };
}

/** Where a tick falls, as a fraction of the width. */
export function placeOf(axis: Axis, tick: number): number {
  return (tick - axis.start) / axis.length;
}

/** A few round numbers of ticks, to mark. None is so near the end that its figures would be cut. */
export function rules({ start, length }: Axis): number[] {
  const power = 10 ** Math.floor(Math.log10(length / 5));
  const step = [1, 2, 5, 10].map((it) => it * power).find((it) => it >= length / 5) ?? power;
  const first = Math.ceil(start / step);
  const count = Math.ceil((start + 0.85 * length) / step) - first;
  return Array.from({ length: count }, (_, index) => (first + index) * step);
}
